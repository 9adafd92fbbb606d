# Made-up data. The true lift is 3% in turnover, average check and margin, and none in traffic.
start: 2025-03-03
end: 2025-03-31
stores: [s004, s017, s034, s050, s060, s061, s067, s095, s121, s122,
         s139, s140, s141, s142, s149, s152, s155, s156, s161, s184]
primary: turnover
selection: random
