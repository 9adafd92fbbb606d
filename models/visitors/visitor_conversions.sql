{{ config(materialized='replaced_view') }}

select
    names.experiment,
    names.metric,
    names.variant,
    ids.visitor_id,
    outcomes.y as value,
    case when outcomes.has_denominator then outcomes.w end as denominator,
    outcomes.x as value_before
from {{ ref('liftwell', 'visitor_outcomes') }} as outcomes
inner join {{ ref('liftwell', 'slot_metrics') }} as names using (experiment_key, slot_key, metric_key)
inner join {{ ref('liftwell', 'visitor_keys') }} as ids on outcomes.visitor_key = ids.visitor_key
where outcomes.next_date is null
