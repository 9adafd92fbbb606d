-- One row per experiment, metric and randomised unit. Filter on metric_key and experiment_key to read little.
{{ config(materialized='replaced_view') }}

select
    experiment_key,
    metric_key,
    names.experiment,
    names.metric,
    names.role,
    names.variant,
    names.period,
    outcomes.unit_key,
    outcomes.y,
    outcomes.w,
    outcomes.x,
    outcomes.z,
    outcomes.uncapped
from {{ ref('liftwell', 'unit_outcomes') }} as outcomes
inner join {{ ref('liftwell', 'slot_metrics') }} as names using (experiment_key, slot_key, metric_key)
where outcomes.next_date is null
