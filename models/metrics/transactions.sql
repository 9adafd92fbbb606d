-- Orders per visitor.
{{ config(meta={'type': 'count'}) }}

select
    visitor_id,
    event_at
from {{ ref('liftwell', 'events') }}
where event_name = 'purchase'
