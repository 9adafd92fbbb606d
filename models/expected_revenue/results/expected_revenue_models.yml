models:
  - name: expected_revenue_models
    description: >
      One row per stored version of the revenue model. With none, one row says why.
    columns:
      - name: model_version
        data_type: bigint
        description: >
          The version of the model, as numbered in revenue_models/.
      - name: is_current
        data_type: boolean
        description: >
          Whether new experiments and the weekly health use this version.
      - name: experiments
        data_type: varchar
        description: >
          The experiments that this version scores, separated by commas.
      - {name: horizon_days, data_type: bigint, description: The days of revenue that it predicts.}
      - {name: data_through, data_type: timestamp, description: "How far the data reached when it was trained, in UTC."}
      - name: trained_through
        data_type: timestamp
        description: >
          The start of the last trial that its trees were fitted to.
      - name: calibrated_through
        data_type: timestamp
        description: >
          The start of the last trial that it was calibrated on. It saw no later one.
      - {name: training_trials, data_type: bigint, description: Trials that its trees were fitted to.}
      - {name: calibration_trials, data_type: bigint, description: Later trials that it was calibrated on.}
      - name: evaluation_trials
        data_type: bigint
        description: >
          Still later trials that its accuracy and drivers were measured on.
      - name: reason
        data_type: varchar
        description: >
          Why it cannot score: `no_trials`, `no_mature_cohort`, `too_few_payers` or `model_outdated`.
      - {name: detail, data_type: varchar, description: "The reason in words, with what to do."}
