slice_name: Lift over time
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: date
  metrics: [lift so far]
  groupby: [metric, variant]
  adhoc_filters:
  - {expressionType: SQL, clause: WHERE, sqlExpression: role = 'primary' and not is_control}
  y_axis_format: +.0%
  x_axis_time_format: '%d %b'
  show_legend: true
  truncate_metric: true
  rich_tooltip: true
  row_limit: 50000
uuid: f438f6b2-c21d-5762-8e08-95d5a04186e8
dataset_uuid: 5be1a6c6-f21d-5179-ae61-67cddab8bca3
version: 1.0.0
