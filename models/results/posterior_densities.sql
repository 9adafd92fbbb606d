{{ liftwell.result_table(ref('liftwell', 'inferred_posterior_densities')) }}
