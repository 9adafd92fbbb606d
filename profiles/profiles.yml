liftwell:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: warehouse.duckdb
      # dbt runs one model at a time; DuckDB uses every core inside each.
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
