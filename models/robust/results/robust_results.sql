{{ liftwell.result_table(ref('liftwell', 'inferred_robust_results')) }}
