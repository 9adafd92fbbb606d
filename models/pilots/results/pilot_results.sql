{{ liftwell.pilot_table('results') }}
