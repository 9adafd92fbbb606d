models:
  - name: posteriors
    description: >
      One row per experiment, metric and variant: what to believe about its true mean and lift. It informs a
      choice; only `verdict` in experiment_results holds an error rate.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: is_control, data_type: boolean, description: Whether this is the control.}
      - {name: visitors, data_type: bigint, description: Visitors analysed.}
      - {name: posterior_mean, data_type: double, description: The expected true mean.}
      - {name: posterior_low, data_type: double, description: The lower end of its 95% credible interval.}
      - {name: posterior_high, data_type: double, description: The upper end of its 95% credible interval.}
      - name: prob_best
        data_type: double
        description: >
          The probability that this variant is the best; the lowest, where lower is better.
      - name: prob_beats_control
        data_type: double
        description: >
          The probability that it is better than the control.
      - name: expected_loss
        data_type: double
        description: >
          What choosing it gives up on average against the true best, in the metric's unit.
      - name: reason
        data_type: varchar
        description: >
          Why a figure is missing, such as `no_units` or `no_comparison`; or the failed health check that makes
          the row unfit to act on.
      - name: prior
        data_type: varchar
        description: >
          `fitted` from past tests or `uniform`, Beta(1, 1), for a conversion rate; `flat` for other metrics.
      - {name: posterior_sd, data_type: double, description: The posterior's standard deviation.}
      - name: posterior_alpha
        data_type: double
        description: >
          The first shape of a rate's beta posterior. Other metrics have a normal one.
      - {name: posterior_beta, data_type: double, description: Its second shape.}
      - name: shrunken_lift
        data_type: double
        description: >
          The lift after the prior on the lift, as a fraction: the figure to expect after shipping.
      - {name: shrunken_lift_low, data_type: double, description: The lower end of its 95% credible interval.}
      - {name: shrunken_lift_high, data_type: double, description: The upper end of its 95% credible interval.}
      - name: shrunken_prob_better
        data_type: double
        description: >
          The probability, under the lift prior, of being better than the control.
      - name: shrunken_expected_loss
        data_type: double
        description: >
          The harm to expect from shipping, as a fraction of the control's mean (on the log scale).
      - name: shrunken_reason
        data_type: varchar
        description: >
          Why there is no shrunken lift, such as `no_history` or `non_positive_mean`.
