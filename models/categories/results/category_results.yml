models:
  - name: category_results
    description: >
      One row per experiment, metric of type `category`, variant and category. A visitor counts once, in their
      first category. The test is of the variant's whole mix against the control's, so it repeats on its rows.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: is_control, data_type: boolean, description: Whether the others are compared with this variant.}
      - name: category
        data_type: varchar
        description: The category; `none` for no row, `unknown` for a row with no value. A value of none is `none (a value)`.
      - {name: category_visitors, data_type: bigint, description: Visitors whose first category this is.}
      - {name: visitors, data_type: bigint, description: The variant's visitors in all categories.}
      - {name: share, data_type: double, description: The category's share of them.}
      - {name: share_difference, data_type: double, description: The share minus the control's.}
      - {name: p_value, data_type: double, description: "Whether the mixes differ. Always valid, and corrected."}
      - {name: verdict, data_type: varchar, description: "`different`, `running`, `inconclusive` or `withheld`."}
      - {name: reason, data_type: varchar, description: Why there is no p-value.}
      - {name: classic_p_value, data_type: double, description: "Pearson's test, with rare categories merged: one look, no correction."}
      - {name: chi_squared, data_type: double, description: "Its statistic, summed over weight periods."}
      - {name: degrees_of_freedom, data_type: bigint, description: Its degrees of freedom.}
