models:
  - name: daily_posteriors
    description: >
      One row per experiment, metric, variant and date: the posteriors as they stood at the end of that day.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: date, data_type: date, description: The last day of data behind the row.}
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
