models:
- name: daily_results
  description: 'One row per experiment, metric, variant and date: the results from the exposures and events up to the
    end of that day, under today''s caps, exclusions and health checks. The last date equals `experiment_results`.'
  columns:
  - {name: experiment, data_type: varchar, description: The experiment's name.}
  - {name: metric, data_type: varchar, description: The metric's name.}
  - {name: variant, data_type: varchar, description: The variant's name.}
  - {name: date, data_type: date, description: 'The last day included, in the workspace''s time zone.'}
  - {name: is_control, data_type: boolean, description: Whether the others are compared with this variant.}
  - {name: role, data_type: varchar, description: '`primary`, `secondary`, `guardrail`, or `other` if the experiment does
      not list it.'}
  - {name: metric_type, data_type: varchar, description: The metric's `type`.}
  - {name: lower_is_better, data_type: boolean, description: 'Whether a fall is good. It turns the verdict, not the lift.'}
  - {name: visitors, data_type: bigint, description: Visitors counted.}
  - {name: units, data_type: bigint, description: 'The sample size: visitors, clusters, or for a `first` metric the visitors
      who have a value.'}
  - {name: nonzero_units, data_type: bigint, description: 'Units whose total is not 0, such as those who converted.'}
  - {name: mean, data_type: double, description: 'The metric''s plain value, after any `cap`.'}
  - {name: adjusted_mean, data_type: double, description: The mean after CUPED and after weighting periods alike.}
  - {name: difference, data_type: double, description: The adjusted mean minus the control's.}
  - {name: difference_low, data_type: double, description: Lower limit of the difference.}
  - {name: difference_high, data_type: double, description: Upper limit of the difference.}
  - {name: lift, data_type: double, description: 'The difference as a share of the control''s size: 0.05 is +5%.'}
  - {name: lift_low, data_type: double, description: Lower limit of the lift.}
  - {name: lift_high, data_type: double, description: Upper limit of the lift.}
  - {name: p_value, data_type: double, description: Below alpha exactly when the intervals exclude 0.}
  - {name: verdict, data_type: varchar, description: '`better`, `worse`, `running`, `inconclusive`, `safe` (a guardrail
      within its margin), `neutral` (a predicted metric that hardly moves) or `withheld` (a health check failed). Null
      for the control.'}
  - {name: reason, data_type: varchar, description: 'Why a figure is null or the verdict withheld, such as `too_early`.'}
  - {name: note, data_type: varchar, description: 'Further reasons and remarks, separated by commas.'}
  - {name: classic_p_value, data_type: double, description: 'Welch''s test, or the score test for a proportion: one look,
      no CUPED, no correction.'}
  - {name: classic_difference_low, data_type: double, description: Textbook lower limit of the unadjusted difference.}
  - {name: classic_difference_high, data_type: double, description: Textbook upper limit of the unadjusted difference.}
  - {name: classic_lift_low, data_type: double, description: Textbook lower limit of the unadjusted lift.}
  - {name: classic_lift_high, data_type: double, description: Textbook upper limit of the unadjusted lift.}
  - {name: arm_standard_error, data_type: double, description: 'Of the adjusted mean, without the error that all variants
      share.'}
  - {name: standard_error, data_type: double, description: Of the difference.}
  - {name: log_lift, data_type: double, description: 'ln(1 + lift), where both means are positive.'}
  - {name: log_lift_variance, data_type: double, description: The sampling variance of the log lift.}
  - {name: first_crossing_date, data_type: date, description: 'The first date, so far, that ended `better` or `worse`.'}
  - {name: is_final, data_type: boolean, description: Whether the experiment has ended and its last window has closed.}
