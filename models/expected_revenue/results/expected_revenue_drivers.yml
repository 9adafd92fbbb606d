models:
  - name: expected_revenue_drivers
    description: >
      One row per model version and input, measured at training on trials that the model never saw. These are
      associations, not causes.
    columns:
      - name: model_version
        data_type: bigint
        description: >
          The version of the model, as numbered in revenue_models/.
      - name: driver
        data_type: varchar
        description: >
          `revenue` so far, or `segment:`, `event:` or `feature:` and its name.
      - name: error_increase
        data_type: double
        description: >
          How much the root mean squared error on the scoring day rises when this input is shuffled.
      - name: daily_change
        data_type: double
        description: >
          The mean change in a trial's score from the day before, on days when this occurred.
