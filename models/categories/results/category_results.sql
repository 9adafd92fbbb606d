{{ liftwell.result_table(ref('liftwell', 'inferred_category_results')) }}
