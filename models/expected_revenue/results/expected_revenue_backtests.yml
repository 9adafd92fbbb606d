models:
  - name: expected_revenue_backtests
    description: >
      One row per matured experiment, treatment and proxy: the lift that the proxy showed, and the lift in
      revenue that followed.
    columns:
      - {name: experiment, data_type: varchar, description: The experiment's name.}
      - {name: variant, data_type: varchar, description: "The treatment, compared with the control."}
      - name: proxy
        data_type: varchar
        description: >
          `expected_revenue`, `activity_7_days` (days with an event), `conversion_30_days` (any payment),
          `retention_90_days` (any event on days 61 to 90) or `contract_value_90_days` (net revenue).
      - {name: days_to_wait, data_type: bigint, description: Days after a trial starts until the proxy is known.}
      - name: model_version
        data_type: bigint
        description: >
          The version of the model, as numbered in revenue_models/.
      - {name: visitors, data_type: bigint, description: Visitors in the treatment and the control together.}
      - {name: proxy_lift, data_type: double, description: "The lift in the proxy per exposed visitor, as a fraction."}
      - {name: proxy_standard_error, data_type: double, description: The sampling error of the proxy's log lift.}
      - name: revenue_lift
        data_type: double
        description: >
          The lift in realised revenue over the horizon per exposed visitor, as a fraction.
      - {name: gap, data_type: double, description: The proxy's log lift less that of revenue.}
      - {name: gap_standard_error, data_type: double, description: The sampling error of the gap.}
      - name: reason
        data_type: varchar
        description: >
          Why the row is not counted: `used_in_training`, `too_few_payers` or `mean_not_positive`.
