-- One row per experiment, metric, variant and period.
{{ config(materialized='replaced_view') }}

select * except (experiment_key, date, dimension, segment)
from {{ ref('liftwell', 'moments') }}
where date is null and dimension is null
