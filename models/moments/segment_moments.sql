-- One row per experiment, metric, variant, period, dimension and segment.
{{ config(materialized='replaced_view') }}

select * except (experiment_key, date, max_y)
from {{ ref('liftwell', 'moments') }}
where dimension <> ''
