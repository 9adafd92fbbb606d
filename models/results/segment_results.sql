{{ liftwell.result_table(ref('liftwell', 'inferred_segment_results')) }}
