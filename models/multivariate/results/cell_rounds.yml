models:
  - name: cell_rounds
    description: >
      One row per multivariate experiment, metric, round and tested cell: what the factor model is fitted to,
      and what `liftwell design` reads.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: round, data_type: bigint, description: "The round, or other span of constant weights, from 1."}
      - {name: levels, data_type: varchar, description: The combination as a JSON object.}
      - {name: units, data_type: bigint, description: Randomised units analysed.}
      - {name: nonzero_units, data_type: bigint, description: Those with an outcome other than 0.}
      - {name: adjusted_mean, data_type: double, description: "Their mean, after CUPED."}
      - {name: arm_standard_error, data_type: double, description: Its standard error; null for a single unit.}
      - name: reason
        data_type: varchar
        description: >
          The failed health check, if one makes the row unfit to act on.
