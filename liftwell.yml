# The checkout is itself a workspace: the demo. `python -m demo` writes its data.
as_of: 2025-07-01
feeds:
  - type: adobe
    path: demo/data/adobe
    exposure: {column: post_evar5, pattern: '(?P<experiment>.+) - (?P<variant>.+)'}
    columns: {cost: post_prop7}
    event_names: {event1: nps_answer, event2: satisfaction_answer, event3: subscription_payment}
  - {type: events, path: demo/data/events/*.parquet}
  - {type: exposures, path: demo/data/exposures/*.parquet}
  - {type: history, path: demo/data/history/*.parquet}
  - {type: edges, path: demo/data/edges/*.parquet}
  - {type: store_sales, path: demo/data/store_sales/*.parquet}
  - {type: stores, path: demo/data/stores/*.parquet}
expected_revenue:
  start_event: trial_start
  revenue_event: payment
  refund_event: refund
  segments: [trial_type, plan, region]
  train_before: 2022-10-01  # leaves the later experiments for the back-test
