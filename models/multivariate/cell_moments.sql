-- One row per experiment, metric, variant, period and multivariate cell. The holdout has no levels.
{{ config(materialized='view') }}

select
    * exclude (experiment_key, date, dimension, segment, max_y),
    from_json(segment, '["varchar"]') as levels
from {{ ref('liftwell', 'moments') }}
where dimension = ''
