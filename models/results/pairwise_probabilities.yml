models:
  - name: pairwise_probabilities
    description: >
      One row per experiment, metric and ordered pair of variants, among the control and the 19 variants with
      the least expected loss.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: other_variant, data_type: varchar, description: The variant it is compared with.}
      - name: prob_better
        data_type: double
        description: >
          The probability that `variant` is the better of the two; the lower, where lower is better.
