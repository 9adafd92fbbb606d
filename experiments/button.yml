description: The buy button in 3 colours, 2 sizes and 4 labels
start: 2025-04-07
end: 2025-04-21
control: holdout
variants: {holdout: 1, redesign: 4}
factors: [color, size, label]
metrics: {primary: [conversion], other: []}
window_days: 1
design:
  levels:
    color: [green, blue, grey]
    size: [regular, large]
    label: [Buy now, Add to basket, Get it, Continue]
