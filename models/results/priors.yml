models:
  - name: priors
    description: >
      One row per experiment and metric: what tests that finished before it began say about the rate and about
      the lift.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: past_experiments, data_type: bigint, description: Earlier tests of this metric that were used.}
      - {name: past_arms, data_type: bigint, description: Their variants behind the rate prior. It needs 10.}
      - name: rate_alpha
        data_type: double
        description: >
          The first shape of the beta prior on the conversion rate.
      - name: rate_beta
        data_type: double
        description: >
          Its second shape. The two add up to the prior's weight in visitors.
      - {name: rate_mean, data_type: double, description: The rate that the prior expects.}
      - name: rate_reason
        data_type: varchar
        description: >
          `no_history` or `not_a_rate` where there is no rate prior; `prior_at_bound` where its weight is held
          at 2 or 10,000.
      - name: past_comparisons
        data_type: bigint
        description: >
          Earlier treatments, winners and losers, behind the lift prior. It needs 20.
      - name: lift_scale
        data_type: double
        description: >
          The scale of the prior on the log lift, a Student t with 4 degrees of freedom centred on 0.
      - name: lift_reason
        data_type: varchar
        description: >
          `no_history` where there is no lift prior; `prior_at_bound` where its scale is held at 0.001 or 1.
      - name: unhealthy_arms
        data_type: bigint
        description: >
          Earlier variants left out because their test failed a health check.
      - name: unusable_arms
        data_type: bigint
        description: >
          Rows of the history feed left out as repeated, incomplete or impossible.
