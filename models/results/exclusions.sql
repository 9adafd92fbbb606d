{{ liftwell.result_table(ref('liftwell', 'exclusion_ledger')) }}
