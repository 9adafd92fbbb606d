models:
  - name: exclusions
    description: >
      One row per source and reason: the rows and visitors that were left out. For each source, read equals
      kept plus the sum over its reasons. A source that lost nothing has one row, with the reason `none`.
    columns:
      - name: source_type
        data_type: varchar
        description: >
          `feed`, `metric` (a metric's own SQL), `identity_links`, `experiment`, or `window` (visitors of one
          metric and variant who wait for their window to close).
      - {name: feed, data_type: varchar, description: The feed's path or model.}
      - {name: kind, data_type: varchar, description: "What the feed's rows are, such as `events` or `exposures`."}
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: metric, data_type: varchar, description: The metric's name.}
      - {name: variant, data_type: varchar, description: The variant whose visitors wait.}
      - {name: reason, data_type: varchar, description: "Why they were left out, such as `multiple_variants`."}
      - {name: rows, data_type: bigint, description: Rows left out for this reason.}
      - {name: visitors, data_type: bigint, description: Visitors left out for this reason. Each has one reason.}
      - {name: rows_read, data_type: bigint, description: All of the source's rows.}
      - {name: rows_kept, data_type: bigint, description: The source's rows that were used.}
      - {name: visitors_read, data_type: bigint, description: All of the source's visitors.}
      - {name: visitors_kept, data_type: bigint, description: The source's visitors who were analysed.}
