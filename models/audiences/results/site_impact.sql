{{ liftwell.result_table(ref('liftwell', 'site_effects')) }}
