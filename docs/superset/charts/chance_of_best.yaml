slice_name: Chance of being the best, on the deciding metric
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: variant
  metrics: [chance]
  groupby: []
  orientation: horizontal
  y_axis_format: .0%
  show_value: true
  show_legend: false
  row_limit: 1000
uuid: 981a0617-757e-5d01-86c3-522bac28b6c6
dataset_uuid: 824185f2-d1ea-5d90-a903-c6dce5ddc708
version: 1.0.0
