{{ liftwell.result_table(ref('liftwell', 'inferred_novelty_results')) }}
