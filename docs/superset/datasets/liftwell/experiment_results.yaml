table_name: experiment_results
schema: liftwell
uuid: f0a8820f-004a-5eea-865d-4b006d0d3c0f
database_uuid: 2f6d44a0-6adb-52f1-9570-8c702b87a772
columns:
- {column_name: experiment, type: TEXT, groupby: true, filterable: true}
- {column_name: metric, type: TEXT, groupby: true, filterable: true}
- {column_name: variant, type: TEXT, groupby: true, filterable: true}
- {column_name: visitors, type: BIGINT, groupby: true, filterable: true}
- {column_name: mean, type: DOUBLE PRECISION, groupby: true, filterable: true}
- {column_name: lift, type: DOUBLE PRECISION, groupby: true, filterable: true}
- {column_name: lift_low, type: DOUBLE PRECISION, groupby: true, filterable: true}
- {column_name: lift_high, type: DOUBLE PRECISION, groupby: true, filterable: true}
- {column_name: verdict, type: TEXT, groupby: true, filterable: true}
metrics: []
version: 1.0.0
