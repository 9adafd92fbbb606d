-- One row per experiment, metric, variant, period and date, cumulative to the end of that day.
{{ config(materialized='replaced_view') }}

select * except (experiment_key, dimension, segment, max_y)
from {{ ref('liftwell', 'moments') }}
where date is not null
