table_name: experiments
schema: liftwell
uuid: f5ca195b-4f26-5a9b-9527-6166975c1304
database_uuid: 2f6d44a0-6adb-52f1-9570-8c702b87a772
columns:
- {column_name: experiment, type: TEXT, groupby: true, filterable: true}
- {column_name: decision, type: TEXT, groupby: true, filterable: true}
- {column_name: summary, type: TEXT, groupby: true, filterable: true}
- {column_name: visitors, type: BIGINT, groupby: true, filterable: true}
- {column_name: start_date, type: DATE, groupby: true, filterable: true, is_dttm: true}
metrics:
- {metric_name: running, expression: count(*) filter (where decision = 'keep_running')}
version: 1.0.0
