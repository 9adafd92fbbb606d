table_name: deciding_posteriors
schema: liftwell
sql: select experiment, metric, variant, prob_best from posteriors inner join experiments using (experiment, metric) where reason is null
uuid: 824185f2-d1ea-5d90-a903-c6dce5ddc708
database_uuid: 2f6d44a0-6adb-52f1-9570-8c702b87a772
columns:
- {column_name: experiment, type: TEXT, groupby: true, filterable: true}
- {column_name: metric, type: TEXT, groupby: true, filterable: true}
- {column_name: variant, type: TEXT, groupby: true, filterable: true}
- {column_name: prob_best, type: DOUBLE PRECISION, groupby: true, filterable: true}
metrics:
- {metric_name: chance, expression: max(prob_best)}
version: 1.0.0
