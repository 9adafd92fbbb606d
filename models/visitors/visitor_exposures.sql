{{ config(materialized='replaced_view') }}

select
    status.experiment,
    visitors.variant,
    ids.visitor_id,
    visitors.first_exposed_at,
    visitors.entered_at,
    visitors.period,
    visitors.unit_key
from {{ ref('liftwell', 'enrolled_visitors') }} as visitors
inner join {{ ref('liftwell', 'experiment_status') }} as status on visitors.experiment_key = status.experiment_key
inner join {{ ref('liftwell', 'visitor_keys') }} as ids on visitors.visitor_key = ids.visitor_key
