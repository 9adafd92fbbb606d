{{ liftwell.pilot_table('gaps') }}
