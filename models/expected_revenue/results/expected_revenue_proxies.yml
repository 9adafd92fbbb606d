models:
  - name: expected_revenue_proxies
    description: >
      One row per early measure: how long it takes, and how well its lifts agreed with realised revenue in
      matured experiments.
    columns:
      - name: proxy
        data_type: varchar
        description: >
          `expected_revenue`, `activity_7_days` (days with an event), `conversion_30_days` (any payment),
          `retention_90_days` (any event on days 61 to 90) or `contract_value_90_days` (net revenue).
      - {name: days_to_wait, data_type: bigint, description: Days after a trial starts until the proxy is known.}
      - {name: experiments, data_type: bigint, description: Matured experiments that were counted.}
      - name: same_direction_share
        data_type: double
        description: >
          The share of them in which the proxy and revenue moved the same way.
      - name: mean_gap
        data_type: double
        description: >
          The mean of the proxy's log lift less that of revenue. Above 0, it flatters treatments.
      - name: slope
        data_type: double
        description: >
          The slope of revenue's log lift on the proxy's. At 1, they move one for one.
      - {name: correlation, data_type: double, description: The correlation between the two log lifts.}
      - name: typical_standard_error
        data_type: double
        description: >
          The median sampling error of the proxy's log lift. Visitors needed grow with its square.
      - {name: model_error_sd, data_type: double, description: The spread of the gaps that sampling does not explain.}
      - name: model_error_sd_high
        data_type: double
        description: >
          Its 80% upper limit. That of `expected_revenue` widens the metric's intervals.
      - {name: reason, data_type: varchar, description: "`no_backtest` with fewer than 5 experiments."}
