description: A guided setup at the start of a trial
start: 2025-06-02
end: 2025-06-23
control: current
variants: {current: 1, new: 1}
metrics: {primary: [expected_revenue], secondary: [trial_started], other: []}
planned_visitors: 9000
window_days: 1
segments: [device]
