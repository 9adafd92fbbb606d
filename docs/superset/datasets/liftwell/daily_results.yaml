table_name: daily_results
schema: liftwell
uuid: 5be1a6c6-f21d-5179-ae61-67cddab8bca3
database_uuid: 2f6d44a0-6adb-52f1-9570-8c702b87a772
columns:
- {column_name: experiment, type: TEXT, groupby: true, filterable: true}
- {column_name: metric, type: TEXT, groupby: true, filterable: true}
- {column_name: variant, type: TEXT, groupby: true, filterable: true}
- {column_name: date, type: DATE, groupby: true, filterable: true, is_dttm: true}
- {column_name: role, type: TEXT, groupby: true, filterable: true}
- {column_name: is_control, type: BOOLEAN, groupby: true, filterable: true}
- {column_name: lift, type: DOUBLE PRECISION, groupby: true, filterable: true}
metrics:
- {metric_name: lift so far, expression: max(lift)}
version: 1.0.0
