models:
  - name: pilot_results
    description: >
      One row per pilot, metric and method: the pilot stores against their counterfactual.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: method, data_type: varchar, description: How the counterfactual was built.}
      - {name: is_primary, data_type: boolean, description: Whether this is the pilot's primary metric.}
      - {name: is_default, data_type: boolean, description: Whether this is the method that the pilot is judged by.}
      - {name: stores, data_type: bigint, description: Pilot stores that were compared.}
      - {name: donors, data_type: bigint, description: Other stores that the counterfactual could draw on.}
      - {name: placebos, data_type: bigint, description: Made-up pilots that the lift was tested against.}
      - name: actual
        data_type: double
        description: >
          The value per pilot store and day or week; for a ratio, the ratio of the sums.
      - {name: counterfactual, data_type: double, description: "The same, as predicted without the change."}
      - name: difference
        data_type: double
        description: >
          Actual less counterfactual. For a sum, each store counts once whatever its gaps.
      - {name: lift, data_type: double, description: "Actual over counterfactual, less 1. 0.05 is +5%."}
      - {name: lift_low, data_type: double, description: "Lower limit of the lift, from the placebos."}
      - {name: lift_high, data_type: double, description: "Upper limit of the lift, from the placebos."}
      - name: p_value
        data_type: double
        description: >
          Two-sided, from the placebos. Null until the pilot has ended.
      - name: bootstrap_low
        data_type: double
        description: >
          Lower limit from resampling the pilot stores. It is descriptive, and often too narrow. Null for one
          store.
      - {name: bootstrap_high, data_type: double, description: The matching upper limit.}
      - name: verdict
        data_type: varchar
        description: >
          `better`, `worse`, `inconclusive`, `running` or `withheld`. Only the row of the primary metric and
          the default method has one.
      - {name: reason, data_type: varchar, description: Why the estimate or its test is missing.}
      - name: flags
        data_type: varchar
        description: >
          On the verdict's row, the checks that failed in `pilot_health`.
