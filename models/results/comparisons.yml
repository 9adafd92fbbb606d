# These tables compare variants with their control. A column is described once, where it first appears.
models:
  - name: experiment_results
    description: >
      One row per experiment, metric and planned variant, the control too. `p_value` and the intervals agree with
      `verdict`: they hold however often people look, and are corrected for the number of comparisons.
    columns:
      - &experiment {name: experiment, data_type: varchar, description: The experiment's name.}
      - &metric {name: metric, data_type: varchar, description: The metric's name.}
      - &variant {name: variant, data_type: varchar, description: The variant's name.}
      - &is_control {name: is_control, data_type: boolean, description: Whether the others are compared with this variant.}
      - &role {name: role, data_type: varchar, description: "`primary`, `secondary`, `guardrail`, or `other` if the experiment does not list it."}
      - &metric_type {name: metric_type, data_type: varchar, description: "The metric's `type`."}
      - &lower_is_better
        {name: lower_is_better, data_type: boolean, description: "Whether a fall is good. It turns the verdict, not the lift."}
      - &visitors {name: visitors, data_type: bigint, description: Visitors counted.}
      - &units
        name: units
        data_type: bigint
        description: "The sample size: visitors, clusters, or for a `first` metric the visitors who have a value."
      - &nonzero_units {name: nonzero_units, data_type: bigint, description: "Units whose total is not 0, such as those who converted."}
      - &mean {name: mean, data_type: double, description: "The metric's plain value, after any `cap`."}
      - &adjusted_mean {name: adjusted_mean, data_type: double, description: The mean after CUPED and after weighting periods alike.}
      - &difference {name: difference, data_type: double, description: The adjusted mean minus the control's.}
      - &difference_low {name: difference_low, data_type: double, description: Lower limit of the difference.}
      - &difference_high {name: difference_high, data_type: double, description: Upper limit of the difference.}
      - &lift {name: lift, data_type: double, description: "The difference as a share of the control's size: 0.05 is +5%."}
      - &lift_low {name: lift_low, data_type: double, description: Lower limit of the lift.}
      - &lift_high {name: lift_high, data_type: double, description: Upper limit of the lift.}
      - &p_value {name: p_value, data_type: double, description: Below alpha exactly when the intervals exclude 0.}
      - &verdict
        name: verdict
        data_type: varchar
        description: >
          `better`, `worse`, `running`, `inconclusive`, `safe` (a guardrail within its margin), `neutral` (a predicted
          metric that hardly moves) or `withheld` (a health check failed). Null for the control.
      - &reason {name: reason, data_type: varchar, description: "Why a figure is null or the verdict withheld, such as `too_early`."}
      - &note {name: note, data_type: varchar, description: "Further reasons and remarks, separated by commas."}
      - &classic_p_value
        name: classic_p_value
        data_type: double
        description: "Welch's test, or the score test for a proportion: one look, no CUPED, no correction."
      - &classic_difference_low {name: classic_difference_low, data_type: double, description: Textbook lower limit of the unadjusted difference.}
      - &classic_difference_high {name: classic_difference_high, data_type: double, description: Textbook upper limit of the unadjusted difference.}
      - &classic_lift_low {name: classic_lift_low, data_type: double, description: Textbook lower limit of the unadjusted lift.}
      - &classic_lift_high {name: classic_lift_high, data_type: double, description: Textbook upper limit of the unadjusted lift.}
      - {name: fisher_p_value, data_type: double, description: "Fisher's exact test, for proportions only."}
      - {name: chi_squared_p_value, data_type: double, description: "Pearson's test without continuity correction, for proportions only."}
      - &arm_standard_error
        {name: arm_standard_error, data_type: double, description: "Of the adjusted mean, without the error that all variants share."}
      - &standard_error {name: standard_error, data_type: double, description: Of the difference.}
      - {name: lift_standard_error, data_type: double, description: "Of the lift, by the delta method."}
      - &log_lift {name: log_lift, data_type: double, description: "ln(1 + lift), where both means are positive."}
      - &log_lift_variance {name: log_lift_variance, data_type: double, description: The sampling variance of the log lift.}
      - &first_crossing_date
        {name: first_crossing_date, data_type: date, description: "The first date, so far, that ended `better` or `worse`."}
      - &is_final {name: is_final, data_type: boolean, description: Whether the experiment has ended and its last window has closed.}
      - &is_partial {name: is_partial, data_type: boolean, description: Whether some counted visitors' windows are still open.}
      - {name: waiting_visitors, data_type: bigint, description: "Visitors who are left out until their window closes, or the metric's data reaches them."}
      - {name: skipped_units, data_type: bigint, description: Units in periods in which the variant cannot be compared with the control.}
      - {name: cap_low, data_type: double, description: "With `cap`, the value to which lower totals were raised."}
      - {name: cap_high, data_type: double, description: "With `cap`, the value to which higher totals were lowered."}
      - {name: capped_units, data_type: bigint, description: "With `cap`, how many totals it changed."}
      - {name: uncapped_mean, data_type: double, description: "With `cap`, the mean before it."}

  - name: daily_results
    description: >
      One row per experiment, metric, variant and date: the results from the exposures and events up to the end of
      that day, under today's caps, exclusions and health checks. The last date equals `experiment_results`.
    columns: [
      *experiment, *metric, *variant,
      {name: date, data_type: date, description: "The last day included, in the workspace's time zone."},
      *is_control, *role, *metric_type, *lower_is_better, *visitors, *units, *nonzero_units, *mean, *adjusted_mean,
      *difference, *difference_low, *difference_high, *lift, *lift_low, *lift_high, *p_value, *verdict, *reason, *note,
      *classic_p_value, *classic_difference_low, *classic_difference_high, *classic_lift_low, *classic_lift_high,
      *arm_standard_error, *standard_error, *log_lift, *log_lift_variance, *first_crossing_date, *is_final,
      *is_partial,
    ]

  - name: segment_results
    description: >
      One row per experiment, metric, variant, dimension and segment. Alpha is also divided among the segments of a
      dimension. Read `heterogeneity_p_value` before any one segment.
    columns: [
      *experiment, *metric, *variant,
      {name: dimension, data_type: varchar, description: "What visitors are split by, such as `device`."},
      {name: segment, data_type: varchar, description: "Its value at first exposure, or `unknown`."},
      *is_control, *role, *metric_type, *lower_is_better, *visitors, *units, *nonzero_units, *mean, *adjusted_mean,
      *difference, *difference_low, *difference_high, *lift, *lift_low, *lift_high, *p_value, *verdict, *reason, *note,
      *classic_p_value, *classic_difference_low, *classic_difference_high, *classic_lift_low, *classic_lift_high,
      *arm_standard_error, *standard_error, *log_lift, *log_lift_variance, *is_final, *is_partial,
      {name: heterogeneity_p_value, data_type: double,
       description: "Whether the lift differs between this dimension's segments. One look; adjusted over dimensions and variants."},
      {name: shrunken_lift, data_type: double,
       description: "The lift, pulled towards the other segments' as far as chance explains the gap."},
      {name: heterogeneity_reason, data_type: varchar, description: "Why either of those is null, such as `one_segment`."},
      {name: recommended_variant, data_type: varchar,
       description: "The segment's own winner, where the lift differs and its own interval decides. Null: follow the overall result."},
      {name: is_exploratory, data_type: boolean, description: True until the experiment's final test.},
    ]
