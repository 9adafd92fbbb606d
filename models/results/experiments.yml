models:
  - name: experiments
    description: One row per experiment, with what to do about it.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: description, data_type: varchar, description: The description in its YAML file.}
      - {name: decision, data_type: varchar, description: "`ship`, `stop`, `keep_running`, `broken` or `undecidable`."}
      - {name: summary, data_type: varchar, description: "The decision and its grounds, in a sentence."}
      - {name: recommended_variant, data_type: varchar, description: "The variant to ship, if there is one."}
      - {name: days_remaining, data_type: bigint, description: "About how many more days to run, where that can be told."}
      - {name: leading_variant, data_type: varchar, description: The variant that the sentence is about.}
      - {name: metric, data_type: varchar, description: The metric that the sentence is about.}
      - {name: lift, data_type: double, description: That variant's lift in that metric.}
      - {name: lift_low, data_type: double, description: Lower limit of the lift.}
      - {name: lift_high, data_type: double, description: Upper limit of the lift.}
      - {name: first_crossing_date, data_type: date, description: "The first date on which that comparison was `better` or `worse`."}
      - {name: failed_checks, data_type: varchar, description: "The health checks that failed, separated by commas."}
      - {name: visitors, data_type: bigint, description: Visitors analysed.}
      - {name: alpha, data_type: double, description: The false-positive rate that its verdicts allow.}
      - {name: is_bandit, data_type: boolean, description: Whether a bandit sets its weights.}
      - {name: start_date, data_type: date, description: The first day of enrolment.}
      - {name: end_date, data_type: date, description: "The day after the last day of enrolment, if declared."}
      - {name: last_date, data_type: date, description: The last day of data that was used.}
