{{ liftwell.result_table(ref('liftwell', 'inferred_experiment_results')) }}
