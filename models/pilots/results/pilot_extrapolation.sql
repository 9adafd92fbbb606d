{{ liftwell.pilot_table('extrapolation') }}
