table_name: program_results
schema: liftwell
uuid: 1c3156b4-3870-5e83-82dc-ae0afb9a8887
database_uuid: 2f6d44a0-6adb-52f1-9570-8c702b87a772
columns:
- {column_name: is_win, type: BOOLEAN, groupby: true, filterable: true}
- {column_name: days_to_decision, type: BIGINT, groupby: true, filterable: true}
metrics:
- {metric_name: win rate, expression: avg(cast(is_win as int))}
- {metric_name: median days, expression: percentile_cont(0.5) within group (order by days_to_decision)}
version: 1.0.0
