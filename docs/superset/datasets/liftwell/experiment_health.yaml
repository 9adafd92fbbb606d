table_name: experiment_health
schema: liftwell
uuid: 699666fa-673d-5d94-9d6a-7177cc037c6d
database_uuid: 2f6d44a0-6adb-52f1-9570-8c702b87a772
columns:
- {column_name: experiment, type: TEXT, groupby: true, filterable: true}
- {column_name: check_name, type: TEXT, groupby: true, filterable: true}
- {column_name: passed, type: BOOLEAN, groupby: true, filterable: true}
- {column_name: detail, type: TEXT, groupby: true, filterable: true}
metrics: []
version: 1.0.0
