models:
- name: segment_results
  description: One row per experiment, metric, variant, dimension and segment. Alpha is also divided among the segments
    of a dimension. Read `heterogeneity_p_value` before any one segment.
  columns:
  - {name: experiment, data_type: varchar, description: The experiment's name.}
  - {name: metric, data_type: varchar, description: The metric's name.}
  - {name: variant, data_type: varchar, description: The variant's name.}
  - {name: dimension, data_type: varchar, description: 'What visitors are split by, such as `device`.'}
  - {name: segment, data_type: varchar, description: 'Its value at first exposure, or `unknown`.'}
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
  - {name: is_final, data_type: boolean, description: Whether the experiment has ended and its last window has closed.}
  - {name: is_partial, data_type: boolean, description: Whether some counted visitors' windows are still open.}
  - {name: heterogeneity_p_value, data_type: double, description: Whether the lift differs between this dimension's segments.
      One look; adjusted over dimensions and variants.}
  - {name: shrunken_lift, data_type: double, description: 'The lift, pulled towards the other segments'' as far as chance
      explains the gap.'}
  - {name: heterogeneity_reason, data_type: varchar, description: 'Why either of those is null, such as `one_segment`.'}
  - {name: recommended_variant, data_type: varchar, description: 'The segment''s own winner, where the lift differs and
      its own interval decides. Null: follow the overall result.'}
  - {name: is_exploratory, data_type: boolean, description: True until the experiment's final test.}
