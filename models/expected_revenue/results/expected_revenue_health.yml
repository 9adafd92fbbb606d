models:
  - name: expected_revenue_health
    description: >
      One row per week of trial starts, for everyone and for each segment: the scores of the current model on
      the scoring day, against actual revenue once it is known.
    columns:
      - {name: week, data_type: date, description: The Monday of the week in which the trials started.}
      - {name: dimension, data_type: varchar, description: "The segment's column, or `all`."}
      - {name: segment, data_type: varchar, description: "Its value, or `all`. A missing value is `unknown`."}
      - name: model_version
        data_type: bigint
        description: >
          The version of the model, as numbered in revenue_models/.
      - {name: trials, data_type: bigint, description: Trials that have reached the scoring day.}
      - {name: waiting_trials, data_type: bigint, description: "Trials that have not, and are in no figure here yet."}
      - name: unseen_segment_trials
        data_type: bigint
        description: >
          Trials with a segment value that the model does not know, scored as if it were missing.
      - name: repeated_starts
        data_type: bigint
        description: >
          Further start events of the same people, which begin no new trial.
      - name: payments_without_value
        data_type: bigint
        description: >
          Payments and refunds of these trials that have no value, and add nothing.
      - name: used_in_training
        data_type: boolean
        description: >
          Whether the model was fitted or calibrated on this week, which flatters it.
      - {name: mean_expected_revenue, data_type: double, description: The mean score of a trial.}
      - {name: total_expected_revenue, data_type: double, description: The sum of the scores.}
      - {name: matured_trials, data_type: bigint, description: Trials as old as the horizon.}
      - name: mean_actual_revenue
        data_type: double
        description: >
          Their mean revenue over the horizon, net of refunds.
      - {name: actual_over_predicted, data_type: double, description: Their revenue over their scores.}
      - {name: actual_over_predicted_low, data_type: double, description: The lower end of its 95% interval.}
      - {name: actual_over_predicted_high, data_type: double, description: The upper end of its 95% interval.}
      - name: drift
        data_type: double
        description: >
          The population stability index of the scores against those at training. For `all` only, from 100
          trials.
      - name: alert
        data_type: varchar
        description: >
          `miscalibrated` (the interval is wholly outside 0.95 to 1.05), `drift` (above 0.25), both, or null.
      - name: reason
        data_type: varchar
        description: >
          Why there is no ratio: `not_mature`, `too_few_payers` or `mean_not_positive`.
