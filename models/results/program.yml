models:
  - name: metrics
    description: One row per metric that an experiment reports. Join it to the results on `metric`.
    columns:
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: metric_type, data_type: varchar, description: "`conversion`, `count`, `sum`, `ratio`, `first` or `category`."}
      - {name: description, data_type: varchar, description: The metric's own `description`.}
      - {name: lower_is_better, data_type: boolean, description: Whether a fall is good.}
      - {name: in_points, data_type: boolean, description: "Whether changes are told in points, with no lift."}
      - {name: harm_margin, data_type: double, description: "The harm that a guardrail tolerates, as a fraction."}
      - {name: cap, data_type: double, description: The quantile at which each visitor's total is capped.}
      - {name: experiments, data_type: bigint, description: Experiments that report it.}
      - {name: primary_experiments, data_type: bigint, description: Experiments that are decided on it.}

  - name: variants
    description: One row per experiment and planned variant. Join it to the results on `experiment` and `variant`.
    columns:
      - &experiment {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: position, data_type: bigint, description: "Its place in the experiment's file, from 0. Sort by it."}
      - {name: is_control, data_type: boolean, description: Whether the others are compared with this variant.}
      - {name: first_weight, data_type: double, description: "Its planned share of visitors at the start, if declared."}
      - {name: last_weight, data_type: double, description: "Its share after the last step of a ramp, or a bandit's on the last day of the data."}

  - name: program_results
    description: >
      One row per experiment that has reached `ship` or `stop`, with the running totals of the testing program in
      order of `decision_date`. The row with the most `decisions` holds today's. Running, broken and undecidable
      experiments are in `experiments` only.
    columns:
      - *experiment
      - {name: decision, data_type: varchar, description: "`ship` or `stop`."}
      - {name: is_win, data_type: boolean, description: Whether the decision is `ship`.}
      - {name: metric, data_type: varchar, description: The metric that the decision rests on.}
      - {name: start_date, data_type: date, description: The first day of enrolment.}
      - name: decision_date
        data_type: date
        description: >
          The first date by which the winner had been `better` and had ruled out its margins of harm, or every
          variant had done harm. For any other `stop`, the metric's last day of data.
      - {name: days_to_decision, data_type: bigint, description: "Days from the start to that date, counting both."}
      - {name: lift, data_type: double, description: "A winner's measured lift, which tends to overstate it."}
      - {name: shrunken_lift, data_type: double, description: The lift to expect from shipping the winner.}
      - {name: reason, data_type: varchar, description: "Why a winner has no shrunken lift, such as `no_history`."}
      - {name: decisions, data_type: bigint, description: "Experiments decided so far, this one included."}
      - {name: wins, data_type: bigint, description: Wins among them.}
      - {name: win_rate, data_type: double, description: Wins over decisions.}
      - {name: median_days_to_decision, data_type: double, description: The median over the decisions so far.}
      - name: cumulative_shrunken_lift
        data_type: double
        description: >
          The shrunken lifts of this metric's winners so far, compounded; null until there is one. It assumes
          that each was shipped, lasts, and reaches every visitor.
      - name: unshrunken_wins
        data_type: bigint
        description: This metric's winners so far that have no shrunken lift and are left out of that total.
