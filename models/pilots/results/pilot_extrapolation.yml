models:
  - name: pilot_extrapolation
    description: >
      One row per pilot, metric and estimator: what the lift would be worth over the chain, in a period as
      long as the pilot. For metrics that are sums, by the default method, once the pilot has been tested.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - name: estimator
        data_type: varchar
        description: >
          `undiscounted`, `overlap_discounted`, `stratified`, or `size_1` (the smallest fifth of stores) to
          `size_5`.
      - {name: stores, data_type: bigint, description: Pilot stores behind the estimate.}
      - name: baseline
        data_type: double
        description: >
          The total, without the change, of the part of the chain that the row speaks for.
      - name: chain_share
        data_type: double
        description: >
          That part's share of the chain's total. For `overlap_discounted`, the overlap.
      - {name: lift, data_type: double, description: The lift that is applied to the baseline.}
      - {name: total, data_type: double, description: Lift times baseline.}
      - {name: total_low, data_type: double, description: "Lower limit of the total, from the placebos."}
      - {name: total_high, data_type: double, description: "Upper limit of the total, from the placebos."}
      - name: random_overlap
        data_type: double
        description: >
          For `overlap_discounted`, the mean overlap of random groups of this size.
      - {name: reason, data_type: varchar, description: Why the total or its limits are missing.}
