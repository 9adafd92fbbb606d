slice_name: Lift and its likely range
viz_type: table
params:
  viz_type: table
  all_columns: [metric, variant, visitors, mean, lift, lift_low, lift_high, verdict]
  order_by_cols: ['["metric", true]', '["variant", true]']
  column_config:
    lift: {d3NumberFormat: +.1%}
    lift_low: {d3NumberFormat: +.1%}
    lift_high: {d3NumberFormat: +.1%}
    visitors: {d3NumberFormat: ',d'}
    mean: {d3NumberFormat: ',.4r'}
  query_mode: raw
  allow_render_html: false
  show_cell_bars: false
  row_limit: 1000
uuid: f2017a03-d97e-5930-a7dc-022f58028e93
dataset_uuid: f0a8820f-004a-5eea-865d-4b006d0d3c0f
version: 1.0.0
