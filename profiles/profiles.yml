liftwell:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: warehouse.duckdb
      # DuckDB uses every core inside each large model. A second thread runs the small ones meanwhile.
      threads: 2
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false

    # For `liftwell build --target spark`. This one starts Spark on this machine; docs/spark.md covers a cluster.
    spark:
      type: spark
      method: session
      host: localhost
      schema: main
      threads: 1
      server_side_parameters:
        spark.sql.session.timeZone: UTC
        spark.master: local[*]
        spark.driver.host: 127.0.0.1
        spark.driver.bindAddress: 127.0.0.1
        spark.driver.memory: 4g
        spark.sql.shuffle.partitions: "8"
        # The tables last for one build.
        spark.sql.catalogImplementation: in-memory
        spark.sql.warehouse.dir: .liftwell/spark/tables
        spark.ui.enabled: "false"
        spark.ui.showConsoleProgress: "false"
        spark.log.level: "OFF"
