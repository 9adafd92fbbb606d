{{ liftwell.pilot_table('stores') }}
