description: A bandit over four home page banners
start: 2025-06-10
control: seasonal
variants: {seasonal: 1, free_delivery: 1, new_arrivals: 1, newsletter: 1}
metrics: {primary: [conversion], other: []}
window_days: 1
bandit: {floor: 10%}
