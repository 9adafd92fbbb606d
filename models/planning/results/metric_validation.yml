models:
  - name: metric_validation
    description: >
      One row per metric: how often A/A tests on past traffic showed a winner or loser, and how often a planted
      effect was found. `liftwell validate` fills it, and it stays until that command runs again.
    columns:
      - {name: metric, data_type: varchar, description: "The metric's name."}
      - {name: splits, data_type: integer, description: How many A/A tests were run.}
      - {name: weeks, data_type: integer, description: How long each enrolled visitors.}
      - {name: visitors, data_type: bigint, description: "Visitors in each test, in both variants together."}
      - name: false_positive_rate
        data_type: double
        description: The share of A/A tests that said better or worse on any day.
      - {name: false_positive_rate_low, data_type: double, description: The low end of its 95% interval.}
      - {name: false_positive_rate_high, data_type: double, description: The high end of its 95% interval.}
      - {name: passed, data_type: boolean, description: False when that whole interval is above alpha.}
      - name: peeking_false_positive_rate
        data_type: double
        description: "For comparison: the same share for the textbook test."
      - name: planted_lift
        data_type: double
        description: The lift planted in each treatment. Negative where lower is better.
      - {name: planted_difference, data_type: double, description: "The same in the metric's own unit."}
      - name: power
        data_type: double
        description: The share of tests with the planted effect whose final verdict was better.
      - {name: power_low, data_type: double, description: The low end of its 95% interval.}
      - {name: power_high, data_type: double, description: The high end of its 95% interval.}
      - name: planned_power
        data_type: double
        description: "The power that `liftwell plan` expects for the planted effect."
      - {name: reason, data_type: varchar, description: "Why a figure is missing, such as `no_history` or `too_early`."}
      - {name: audience, data_type: varchar, description: "The audience that the visitors were limited to, if any."}
      - name: entry_event
        data_type: varchar
        description: "The event at which visitors entered. Null: the first time they were seen."
      - name: window_days
        data_type: double
        description: "How long outcomes count after entry. Null: until the test's end."
      - {name: alpha, data_type: double, description: The false-positive rate that the verdict allows.}
      - {name: first_date, data_type: date, description: The first day of the past traffic that was measured.}
      - {name: last_date, data_type: date, description: The last day on which its visitors entered.}
      - name: pre_period_days
        data_type: integer
        description: "Days of data before first_date, up to the 14 that CUPED uses."
      - name: data_through
        data_type: date
        description: The last whole day of data when the command ran. Builds do not move it.
