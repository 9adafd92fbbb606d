description: Templates for a trial's first project
start: 2022-12-05
end: 2022-12-26
control: current
variants: {current: 1, new: 1}
metrics: {primary: [expected_revenue], secondary: [trial_started], other: []}
planned_visitors: 4500
window_days: 1
