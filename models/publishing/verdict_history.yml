sources:
  - name: liftwell_published
    description: What the publisher adds. It is in results/, and not in the warehouse.
    tables:
      - name: verdict_history
        description: >
          One row per comparison and published build that changed its figures: what people were told, and when.
          A comparison is an experiment's metric and treatment, or a pilot's verdict. Unlike `daily_results`, it
          is never recomputed.
        config:
          meta: {external_location: results/verdict_history.parquet}
        columns:
          - {name: recorded_at, data_type: timestamp, description: "When that build started, in UTC."}
          - {name: recorded_build_id, data_type: varchar, description: That build's id.}
          - {name: recorded_as_of, data_type: timestamp, description: "How far its data was complete, in UTC."}
          - name: is_backdated
            data_type: boolean
            description: >
              Whether the build was given an `as_of` earlier than the record had already reached. Leave these
              rows out to follow a test as it ran.
          - {name: experiment, data_type: varchar, description: The experiment's name; null for a pilot.}
          - {name: pilot, data_type: varchar, description: The pilot's name; null for an experiment.}
          - {name: metric, data_type: varchar, description: The metric's name.}
          - {name: variant, data_type: varchar, description: The treatment; null for a pilot.}
          - {name: decision, data_type: varchar, description: "The experiment's decision, as in `experiments`."}
          - {name: verdict, data_type: varchar, description: The comparison's verdict.}
          - name: previous_verdict
            data_type: varchar
            description: Its verdict on the row before, among rows with the same `is_backdated`.
          - {name: reason, data_type: varchar, description: Why a figure was missing or the verdict withheld.}
          - {name: visitors, data_type: bigint, description: The treatment's visitors.}
          - {name: lift, data_type: double, description: "The lift, as a fraction."}
          - {name: lift_low, data_type: double, description: The lower end of its interval.}
          - {name: lift_high, data_type: double, description: The upper end of its interval.}
          - {name: p_value, data_type: double, description: The p-value that agreed with the verdict.}
