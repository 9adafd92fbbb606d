models:
  - name: detectable_lifts
    description: >
      One row per metric, number of weeks, traffic share and use of CUPED: the smallest improvement that such a
      test would find. `liftwell plan` fills it, and it stays until that command runs again.
    columns:
      - {name: metric, data_type: varchar, description: "The metric's name."}
      - {name: weeks, data_type: integer, description: How long the test enrols visitors.}
      - {name: traffic_share, data_type: double, description: The share of the visitors that the test takes.}
      - {name: cuped, data_type: boolean, description: Whether the test uses CUPED.}
      - name: visitors
        data_type: bigint
        description: "Distinct visitors in that many weeks, times the traffic share."
      - name: detectable_lift
        data_type: double
        description: The smallest lift found with that power. Negative where lower is better.
      - {name: detectable_difference, data_type: double, description: "The same in the metric's own unit."}
      - name: days_to_verdict
        data_type: integer
        description: "The weeks in days, plus the wait for the last window to close."
      - name: wanted_lift
        data_type: double
        description: The lift that was asked about. Negative where lower is better.
      - name: power_at_wanted_lift
        data_type: double
        description: "The chance that this row's test finds the wanted lift."
      - name: visitors_needed
        data_type: bigint
        description: "Visitors in all variants that the wanted lift needs, at this row's variance."
      - name: weeks_needed
        data_type: integer
        description: The fewest weeks that find the wanted lift at this share. Null if none measured does.
      - name: reason
        data_type: varchar
        description: "Why there is no lift, such as `no_history`, `too_early` or `zero_variance`."
      - {name: mean, data_type: double, description: The metric over those visitors.}
      - {name: standard_deviation, data_type: double, description: "Its spread per visitor, before CUPED."}
      - name: correlation
        data_type: double
        description: The size of its correlation with the same metric before entry.
      - {name: variants, data_type: integer, description: "Variants of equal size, with the control."}
      - {name: power, data_type: double, description: The wanted chance of finding the lift.}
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
