-- One row per stale experiment and person in its exposures: the first usable exposure, or why there is none.
{{ config(materialized='replaced_view') }}

with exposures as (
    select
        kinds.experiment_key,
        id_keys.visitor_key,
        kinds.kind_key,
        kinds.variant_seen,
        case when kinds.reason is null then exposure_rows.exposed_at end as usable_at
    from {{ ref('liftwell', 'exposure_rows') }} as exposure_rows
    inner join {{ ref('liftwell', 'id_keys') }} as id_keys on exposure_rows.visitor_id = id_keys.visitor_id
    inner join {{ ref('liftwell', 'exposure_kinds') }} as kinds
        on
            exposure_rows.experiment_key = kinds.experiment_key
            and exposure_rows.timing = kinds.timing
            and exposure_rows.variant is not distinct from kinds.variant
            {%- for _ in liftwell.planned('attributes', 'attribute') %}
            and exposure_rows.attribute_{{ loop.index }} is not distinct from kinds.attribute_{{ loop.index }}
            {%- endfor %}
),

people as (
    select
        experiment_key,
        visitor_key,
        {{ liftwell.first_key("coalesce(usable_at, timestamp '9999-01-01')", 'kind_key') }} as kind_key,
        min(usable_at) as first_exposed_at,
        cast(count(usable_at) as int) as usable_rows,
        min(variant_seen) <> max(variant_seen) as saw_several_variants
    from exposures
    group by experiment_key, visitor_key
)

select
    people.*,
    kinds.reason,
    cast(null as timestamp) as triggered_at,
    cast(null as int) as cluster_key,
    cast(null as timestamp) as cluster_exposed_at
from people
inner join {{ ref('liftwell', 'exposure_kinds') }} as kinds on people.kind_key = kinds.kind_key
