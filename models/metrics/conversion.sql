-- The share of visitors who buy.
{{ config(meta={'type': 'conversion'}) }}

select
    visitor_id,
    event_at
from {{ ref('liftwell', 'events') }}
where event_name = 'purchase'
