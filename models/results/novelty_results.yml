models:
  - name: novelty_results
    description: >
      One row per experiment, primary metric, variant and span of calendar days since a visitor's exposure: what
      visitors added in those days. It is descriptive, and has no verdict.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: is_control, data_type: boolean, description: Whether the others are compared with this variant.}
      - {name: first_day, data_type: bigint, description: The span's first day. The day of exposure is 0.}
      - {name: last_day, data_type: bigint, description: The span's last day. Null for the open last span.}
      - {name: visitors, data_type: bigint, description: "All the variant's visitors, however long ago they came."}
      - {name: mean, data_type: double, description: "Added in the span, per visitor. A conversion counts on its first day."}
      - {name: difference, data_type: double, description: "What the variant added, less what the control did."}
      - {name: lift, data_type: double, description: The difference as a share of what the control added.}
      - {name: classic_lift_low, data_type: double, description: "Lower limit of the span's lift: one look, no correction."}
      - {name: classic_lift_high, data_type: double, description: The matching upper limit.}
      - {name: novelty_p_value, data_type: double, description: Whether this span's lift differs from the rest. Always valid.}
      - {name: reason, data_type: varchar, description: Why a figure is null.}
