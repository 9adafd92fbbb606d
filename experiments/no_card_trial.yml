description: Start a trial without giving a card
start: 2022-11-07
end: 2022-11-28
control: current
variants: {current: 1, new: 1}
metrics: {primary: [expected_revenue], secondary: [trial_started], other: []}
planned_visitors: 9000
window_days: 1
