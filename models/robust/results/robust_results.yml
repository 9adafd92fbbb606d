models:
  - name: robust_results
    description: >
      One row per experiment, metric with `robust: true`, variant and estimator. Each estimator follows the rules
      of `experiment_results`, without CUPED. They are not corrected for each other: choose one beforehand.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: is_control, data_type: boolean, description: Whether the others are compared with this variant.}
      - name: estimator
        data_type: varchar
        description: "`winsorized`, `trimmed`, `trimean`, `median`, `p10`, `p25`, `p75`, `p90`, `p95` or `p99`."
      - {name: role, data_type: varchar, description: The metric's role in the experiment.}
      - {name: lower_is_better, data_type: boolean, description: Whether a fall in the estimate is good.}
      - {name: visitors, data_type: bigint, description: The variant's visitors.}
      - {name: units, data_type: bigint, description: The values that the estimate is made from.}
      - {name: estimate, data_type: double, description: The estimator's value in this variant.}
      - {name: difference, data_type: double, description: The estimate minus the control's.}
      - {name: difference_low, data_type: double, description: Its lower limit.}
      - {name: difference_high, data_type: double, description: Its upper limit.}
      - {name: lift, data_type: double, description: The difference as a share of the control's estimate.}
      - {name: lift_low, data_type: double, description: Its lower limit.}
      - {name: lift_high, data_type: double, description: Its upper limit.}
      - {name: p_value, data_type: double, description: "Always valid, and corrected for variants and metrics."}
      - {name: verdict, data_type: varchar, description: This estimator's verdict. It has no say in the experiment's decision.}
      - {name: reason, data_type: varchar, description: "Why a figure is null, such as `tied_quantile` or `not_for_ratios`."}
      - {name: note, data_type: varchar, description: Any further reasons.}
      - {name: classic_p_value, data_type: double, description: "The estimator's own test: one look, no correction."}
      - {name: classic_difference_low, data_type: double, description: That test's lower limit of the difference.}
      - {name: classic_difference_high, data_type: double, description: That test's upper limit of the difference.}
      - {name: classic_lift_low, data_type: double, description: That test's lower limit of the lift.}
      - {name: classic_lift_high, data_type: double, description: That test's upper limit of the lift.}
      - {name: cap_low, data_type: double, description: "For `winsorized`, the lower cap that all variants share."}
      - {name: cap_high, data_type: double, description: "For `winsorized`, the upper cap."}
      - {name: capped_units, data_type: bigint, description: "For `winsorized`, the values beyond a cap."}
