models:
  - name: pilot_stores
    description: >
      One row per pilot and store of the chain, with its part in the primary metric.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: store_id, data_type: varchar, description: The store.}
      - {name: is_pilot_store, data_type: boolean, description: Whether the pilot lists the store.}
      - {name: is_used, data_type: boolean, description: "Whether it is compared, as a pilot store or as a donor."}
      - name: size
        data_type: bigint
        description: >
          Its fifth of the chain by turnover before the start, from 1 (smallest) to 5.
      - name: reason
        data_type: varchar
        description: >
          Why it is left out: `no_history`, `incomplete_history`, `in_other_pilot` or `non_positive_baseline`.
