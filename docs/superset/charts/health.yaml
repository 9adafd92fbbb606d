slice_name: Health checks
viz_type: table
params:
  viz_type: table
  all_columns: [check_name, passed, detail]
  order_by_cols: ['["passed", true]']
  query_mode: raw
  allow_render_html: false
  show_cell_bars: false
  row_limit: 1000
uuid: 56ec819b-7ca4-53e2-9b45-e9a9bb188a81
dataset_uuid: 699666fa-673d-5d94-9d6a-7177cc037c6d
version: 1.0.0
