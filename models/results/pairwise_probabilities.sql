{{ liftwell.result_table(ref('liftwell', 'inferred_pairwise_probabilities')) }}
