models:
  - name: prior_histograms
    description: >
      One row per experiment, metric and bin: past conversion rates beside the rate prior fitted to them.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: rate_low, data_type: double, description: Where the bin starts.}
      - {name: rate_high, data_type: double, description: Where the bin ends.}
      - {name: past_arms, data_type: bigint, description: Past variants whose observed rate is in the bin.}
      - name: fitted_arms
        data_type: double
        description: >
          How many true rates the prior puts there. Observed rates spread wider, by their sampling noise.
