models:
  - name: pilot_health
    description: >
      One row per pilot and check. A check is named after what it looks for.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - name: check_name
        data_type: varchar
        description: >
          Such as `check_costs_traffic`, `non_random_pilot` or `pilot_store_gaps`.
      - {name: passed, data_type: boolean, description: False when the check found what it looks for.}
      - {name: detail, data_type: varchar, description: What it found.}
