description: An email before each renewal
start: 2023-03-06
end: 2023-03-27
control: current
variants: {current: 1, new: 1}
metrics: {primary: [expected_revenue], secondary: [trial_started], other: []}
planned_visitors: 4500
window_days: 1
