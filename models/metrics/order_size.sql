-- Revenue per order.
-- A variant that wins extra small orders lowers it, so read it beside revenue.
{{ config(meta={'type': 'ratio'}) }}

select
    visitor_id,
    event_at,
    value,
    1 as denominator
from {{ ref('liftwell', 'events') }}
where event_name = 'purchase' and value is not null
