{{ liftwell.result_table(ref('liftwell', 'inferred_daily_posteriors')) }}
