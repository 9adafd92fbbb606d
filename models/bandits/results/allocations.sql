{{ liftwell.result_table(ref('liftwell', 'inferred_allocations')) }}
