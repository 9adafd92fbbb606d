{{ liftwell.result_table(ref('liftwell', 'inferred_factor_effects')) }}
