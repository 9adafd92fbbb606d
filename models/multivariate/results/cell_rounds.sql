{{ liftwell.result_table(ref('liftwell', 'inferred_cell_rounds')) }}
