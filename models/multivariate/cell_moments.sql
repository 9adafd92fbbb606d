-- One row per experiment, metric, variant, period and multivariate cell. The holdout has no levels.
{{ config(materialized='replaced_view') }}

select
    * except (experiment_key, date, dimension, segment, max_y),
    {{ liftwell.json_texts('segment') }} as levels
from {{ ref('liftwell', 'moments') }}
where dimension = ''
