# Copy this to experiments/NAME.yml, where NAME is the experiment's name in the exposures feed.
# Files that start with _ are skipped.
start: 2025-03-01
end: 2025-03-15 # enrolment stops here; optional, but a declared end needs fewer visitors
control: A
variants: {A: 1, B: 1} # planned weights
metrics: # files in models/metrics; those not listed are reported too, and decide nothing
  primary: [conversion]
  secondary: [revenue]
# segments: [device] # columns of the exposures; day_type and new_visitor are built in
# window_days: 14 # how long after first exposure outcomes count; by default, until the end
