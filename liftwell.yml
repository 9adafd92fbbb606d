# The checkout is itself a workspace: the demo. `python -m demo` writes its data.
as_of: 2025-07-01
feeds:
  - {type: events, path: demo/data/events/*.parquet}
  - {type: exposures, path: demo/data/exposures/*.parquet}
  - {type: history, path: demo/data/history/*.parquet}
  - {type: store_sales, path: demo/data/store_sales/*.parquet}
  - {type: stores, path: demo/data/stores/*.parquet}
