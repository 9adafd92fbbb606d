-- One row per experiment, category metric, variant, period and category.
-- A visitor counts once, in the first category of their window: repeat purchases are not independent.
{{ config(materialized='by_experiment') }}

with category_rows as (
    select
        '' as metric,
        '' as visitor_id,
        cast(null as timestamp) as event_at,
        '' as category
    where false
    {% for metric in liftwell.plan('metrics') if metric.type == 'category' %}
    union all
    select
        {{ liftwell.text(metric.metric) }} as metric,
        visitor_id,
        event_at,
        -- `none` is for visitors with no row.
        case when value = 'none' then 'none (a value)' else coalesce(nullif(value, ''), 'unknown') end as category
    from ({{ liftwell.metric_input(metric) }}) as metric_input
    {% endfor %}
),

keyed_rows as (
    select
        category_rows.metric,
        id_keys.visitor_key,
        category_rows.event_at,
        category_rows.category
    from category_rows
    inner join {{ ref('liftwell', 'id_keys') }} as id_keys on category_rows.visitor_id = id_keys.visitor_id
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    where category_rows.event_at < reach.ends_at
),

windows as (
    select
        windows.*,
        metrics.metric
    from {{ ref('liftwell', 'visitor_windows') }} as windows
    inner join {{ ref('liftwell', 'planned_metrics') }} as metrics
        on windows.experiment = metrics.experiment and windows.window_key = metrics.window_key
    where {{ liftwell.is_stale('windows.experiment_key') }} and windows.is_counted and metrics.type = 'category'
),

first_categories as (
    select
        windows.experiment_key,
        windows.slot_key,
        windows.metric,
        coalesce(min_by(keyed_rows.category, (keyed_rows.event_at, keyed_rows.category)), 'none') as category
    from windows
    left join keyed_rows
        on
            windows.metric = keyed_rows.metric
            and windows.visitor_key = keyed_rows.visitor_key
            and windows.opens_at <= keyed_rows.event_at
            and windows.closes_at > keyed_rows.event_at
    group by windows.experiment_key, windows.slot_key, windows.metric, windows.visitor_key
)

select
    experiment_key,
    slots.experiment,
    first_categories.metric,
    slots.variant,
    slots.period,
    first_categories.category,
    count(*) as units
from first_categories
inner join {{ ref('liftwell', 'slots') }} as slots using (experiment_key, slot_key)
group by all
