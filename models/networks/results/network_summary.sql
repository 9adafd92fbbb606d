{{ liftwell.result_table(ref('liftwell', 'network_counts')) }}
