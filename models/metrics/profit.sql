-- Profit per visitor.
-- Orders need a `cost` column. One without a cost adds nothing.
{{ config(meta={'type': 'sum'}) }}

select
    visitor_id,
    event_at,
    value - cost as value
from {{ ref('liftwell', 'events') }}
where event_name = 'purchase'
