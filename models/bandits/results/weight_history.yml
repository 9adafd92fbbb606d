models:
  - name: weight_history
    description: One row per bandit, segment, change of weights and variant. The next split is in `allocations`.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: segment, data_type: varchar, description: The segment's value; null for everyone not listed.}
      - {name: starts_at, data_type: timestamp, description: "When the weight came into force, in UTC."}
      - {name: starts_on, data_type: date, description: That day in the workspace's time zone.}
      - {name: variant, data_type: varchar, description: The variant's name.}
      - {name: weight, data_type: double, description: Its planned share of new visitors from then on.}
