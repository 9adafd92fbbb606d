{{ config(materialized='replaced_view') }}

select
    experiment,
    variant,
    visitor_id,
    dimension,
    segment
from {{ ref('liftwell', 'visitor_slices') }}
where dimension <> ''
