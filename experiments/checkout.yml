description: Six versions of the checkout page
start: 2025-03-01
end: 2025-03-29
control: current
variants: {current: 1, no_coupon_field: 1, wallet_first: 1, progress_bar: 1, trust_badges: 1, forced_sign_up: 1}
metrics: {primary: [conversion], secondary: [revenue]}
segments: [device]
window_days: 7
