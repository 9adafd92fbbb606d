models:
  - name: pilot_gaps
    description: >
      One row per pilot, store and unbroken absence of sales, from the start of the fitted history to the end
      of the pilot. A store's regular closing day is no absence.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: store_id, data_type: varchar, description: The store.}
      - {name: is_pilot_store, data_type: boolean, description: Whether the pilot lists the store.}
      - name: kind
        data_type: varchar
        description: >
          `opening` before the store's first sales, `closure` after its last, and otherwise `gap`.
      - {name: first_date, data_type: date, description: The first date missed.}
      - {name: last_date, data_type: date, description: The last date missed.}
      - {name: missed_periods, data_type: bigint, description: "Days missed, or weeks for weekly sales."}
      - {name: is_during_pilot, data_type: boolean, description: Whether it reaches into the pilot.}
