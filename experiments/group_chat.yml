description: Group chat, given to whole clusters of friends
start: 2025-05-01
end: 2025-05-15
control: "off"
variants: {"off": 1, "on": 1}
cluster: network
metrics: {primary: [messages], other: []}
window_days: 7
