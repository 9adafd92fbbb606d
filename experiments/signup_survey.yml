description: Five questions before a trial starts
start: 2023-04-03
end: 2023-04-24
control: current
variants: {current: 1, new: 1}
metrics: {primary: [expected_revenue], secondary: [trial_started], other: []}
planned_visitors: 4500
window_days: 1
