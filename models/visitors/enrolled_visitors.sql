-- One row per experiment and visitor who is analysed. The unit is what was randomised: the visitor or its cluster.
{{ config(materialized='replaced_view') }}

with visitors as (
    select
        *,
        coalesce(cluster_exposed_at, first_exposed_at) as assigned_at
    from {{ ref('liftwell', 'first_exposures') }}
    where reason is null
)

select
    visitors.experiment_key,
    visitors.visitor_key,
    visitors.kind_key,
    periods.group_key,
    periods.variant,
    periods.period,
    visitors.first_exposed_at,
    visitors.assigned_at,
    coalesce(visitors.cluster_key, visitors.visitor_key) as unit_key,
    coalesce(visitors.triggered_at, visitors.first_exposed_at) as entered_at
from visitors
inner join {{ ref('liftwell', 'kind_periods') }} as periods
    on
        visitors.experiment_key = periods.experiment_key
        and visitors.kind_key = periods.kind_key
        and visitors.assigned_at >= periods.starts_at
        and visitors.assigned_at < periods.ends_at
