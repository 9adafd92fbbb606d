{{ liftwell.pilot_table('health') }}
