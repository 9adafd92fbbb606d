{{ liftwell.result_table(ref('liftwell', 'inferred_expected_revenue_proxies')) }}
