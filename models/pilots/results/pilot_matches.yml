models:
  - name: pilot_matches
    description: >
      One row per pilot, method, pilot store and control store, matched on the primary metric (on its
      numerator, for a ratio).
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: method, data_type: varchar, description: How the counterfactual was built.}
      - name: store_id
        data_type: varchar
        description: >
          The pilot store. Null for a synthetic control, which serves the whole pilot.
      - {name: control_store_id, data_type: varchar, description: The store that stands in for it.}
      - {name: weight, data_type: double, description: "The control's weight, which is 1 for a nearest neighbour."}
      - name: distance
        data_type: double
        description: >
          Euclidean distance between the two stores, in what the method matches on.
