models:
  - name: pilot_daily_results
    description: >
      One row per pilot, metric, method and day or week of the pilot. Not cumulative.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: method, data_type: varchar, description: How the counterfactual was built.}
      - {name: is_default, data_type: boolean, description: Whether this is the method that the pilot is judged by.}
      - {name: date, data_type: date, description: "The day, or the date that the week's sales carry."}
      - {name: stores, data_type: bigint, description: Pilot stores with sales on that date.}
      - {name: actual, data_type: double, description: "Their total, or for a ratio the ratio of their totals."}
      - {name: counterfactual, data_type: double, description: "The same, as predicted without the change."}
      - {name: lift, data_type: double, description: "Actual over counterfactual, less 1."}
