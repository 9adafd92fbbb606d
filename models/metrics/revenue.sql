-- Revenue per visitor.
{{ config(meta={'type': 'sum', 'robust': true}) }}

select
    visitor_id,
    event_at,
    value
from {{ ref('liftwell', 'events') }}
where event_name = 'purchase'
