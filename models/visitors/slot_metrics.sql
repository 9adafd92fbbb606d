-- One row per slot and metric that is measured over its window: the names behind the keys.
{{ config(materialized='replaced_view') }}

select
    slots.experiment_key,
    slots.slot_key,
    metrics.metric_key,
    slots.experiment,
    metrics.metric,
    slots.variant,
    slots.period,
    slots.group_key,
    metrics.role,
    metrics.cap,
    metrics.robust
from {{ ref('liftwell', 'slots') }} as slots
inner join {{ ref('liftwell', 'planned_metrics') }} as metrics
    on slots.experiment = metrics.experiment and slots.window_key = metrics.window_key
