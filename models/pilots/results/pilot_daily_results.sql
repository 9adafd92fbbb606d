{{ liftwell.pilot_table('daily') }}
