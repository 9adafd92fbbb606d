models:
  - name: expected_revenue_accuracy
    description: >
      One row per model version and trial day, measured at training on matured trials that the model never
      saw.
    columns:
      - name: model_version
        data_type: bigint
        description: >
          The version of the model, as numbered in revenue_models/.
      - name: trial_day
        data_type: bigint
        description: >
          The day of the trial at whose end the score was made, from 1.
      - {name: mean_expected_revenue, data_type: double, description: The mean score of a trial.}
      - name: mean_actual_revenue
        data_type: double
        description: >
          The mean revenue of a trial over the horizon, net of refunds.
      - name: root_mean_squared_error
        data_type: double
        description: >
          The root mean squared error of one trial's score.
      - {name: mean_absolute_error, data_type: double, description: The mean absolute error of one trial's score.}
      - name: variance_explained
        data_type: double
        description: >
          The share of the variance in revenue between trials that the scores explain.
