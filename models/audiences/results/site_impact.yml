models:
  - name: site_impact
    description: >
      One row per experiment with an audience, metric and treatment: what giving the treatment to the whole
      audience would have done for the whole site, over the experiment's dates and windows.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The treatment.}
      - {name: audience, data_type: varchar, description: The audience's name.}
      - {name: traffic_share, data_type: double, description: The share of the audience that was tested.}
      - {name: tested_visitors, data_type: bigint, description: Visitors analysed in all variants.}
      - {name: eligible_visitors, data_type: bigint, description: Those visitors over the traffic share.}
      - {name: lift, data_type: double, description: The lift within the audience.}
      - {name: verdict, data_type: varchar, description: The verdict within the audience.}
      - name: total_difference
        data_type: double
        description: The change in the metric's total, such as converted visitors, revenue or a ratio's numerator.
      - {name: total_difference_low, data_type: double, description: The low end of its interval.}
      - {name: total_difference_high, data_type: double, description: The high end of its interval.}
      - {name: site_total, data_type: double, description: "That total over the whole site, had all seen the control."}
      - {name: site_lift, data_type: double, description: The change as a fraction of the site's total.}
      - {name: site_lift_low, data_type: double, description: The low end of its interval.}
      - {name: site_lift_high, data_type: double, description: The high end of its interval.}
      - {name: reason, data_type: varchar, description: Why a figure is missing.}
