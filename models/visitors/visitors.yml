models:
  - name: visitor_exposures
    description: One row per experiment and analysed visitor.
    columns:
      - &experiment {name: experiment, data_type: varchar, description: The experiment's name.}
      - &variant {name: variant, data_type: varchar, description: The variant of the visitor's first exposure.}
      - &visitor {name: visitor_id, data_type: varchar, description: "The person's id where identities link one, else the visitor's own."}
      - {name: first_exposed_at, data_type: timestamp, description: "The first exposure within the experiment's dates, in UTC."}
      - {name: entered_at, data_type: timestamp, description: "When the visitor's windows begin: the first exposure, or the trigger."}
      - {name: period, data_type: integer, description: "The weight period of the first exposure, from 0."}
      - {name: unit_key, data_type: bigint, description: "A number for what was randomised: the visitor, or the cluster."}

  - name: visitor_conversions
    description: One row per experiment, metric and visitor, with 0 for a visitor who did nothing.
    columns:
      - *experiment
      - {name: metric, data_type: varchar, description: The metric's name.}
      - *variant
      - *visitor
      - {name: value, data_type: double, description: "The total in the visitor's window, before any cap; 1 or 0 for a conversion."}
      - {name: denominator, data_type: double, description: "A ratio's denominator; for a `first` metric, 1 if there is a value."}
      - {name: value_before, data_type: double, description: "The same total in the 14 days before exposure, which CUPED uses."}

  - name: visitor_segments
    description: One row per experiment, visitor and segment dimension.
    columns:
      - *experiment
      - *variant
      - *visitor
      - {name: dimension, data_type: varchar, description: The entry under `segments`.}
      - {name: segment, data_type: varchar, description: "Its value at first exposure: `unknown` when missing, `other` when rare."}

  - name: visitor_cells
    description: One row per multivariate experiment and visitor.
    columns:
      - *experiment
      - *variant
      - *visitor
      - {name: factors, data_type: "varchar[]", description: The experiment's factors.}
      - {name: levels, data_type: "varchar[]", description: "The visitor's level of each factor, in that order; null in the holdout."}
      - {name: cell, data_type: varchar, description: "The levels as text, or `holdout`."}
