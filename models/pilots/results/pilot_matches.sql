{{ liftwell.pilot_table('matches') }}
