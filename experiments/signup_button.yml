description: New wording on the sign-up button
start: 2023-01-09
end: 2023-01-30
control: current
variants: {current: 1, new: 1}
metrics: {primary: [expected_revenue], secondary: [trial_started], other: []}
planned_visitors: 4500
window_days: 1
