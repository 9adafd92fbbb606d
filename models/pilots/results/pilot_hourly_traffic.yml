models:
  - name: pilot_hourly_traffic
    description: >
      One row per pilot and hour of the day, where receipts carry times: receipts per store and open day. It
      describes, and tests nothing.
    columns:
      - {name: pilot, data_type: varchar, description: The pilot's name.}
      - {name: hour, data_type: bigint, description: "0 to 23, in the workspace's time zone."}
      - {name: pilot_before, data_type: double, description: "In pilot stores, over the 12 weeks before the start."}
      - {name: pilot_during, data_type: double, description: "In pilot stores, during the pilot."}
      - name: donors_before
        data_type: double
        description: >
          In the other stores, over the 12 weeks before the start.
      - {name: donors_during, data_type: double, description: "In the other stores, during the pilot."}
      - name: lift
        data_type: double
        description: >
          The pilot stores' change over the other stores' change, less 1.
