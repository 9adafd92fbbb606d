slice_name: Decisions
viz_type: table
params:
  viz_type: table
  all_columns: [experiment, decision, summary, visitors, start_date]
  order_by_cols: ['["start_date", false]']
  table_timestamp_format: '%Y-%m-%d'
  column_config:
    visitors: {d3NumberFormat: ',d'}
  query_mode: raw
  allow_render_html: false
  show_cell_bars: false
  row_limit: 1000
uuid: aa745efd-f87e-5975-908a-6d2d554f1349
dataset_uuid: f5ca195b-4f26-5a9b-9527-6166975c1304
version: 1.0.0
