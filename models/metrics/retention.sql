-- The share of visitors who are active in the second week after exposure.
-- Only visitors for whom that whole week has passed are counted.
{{ config(meta={'type': 'conversion', 'window_start_days': 7, 'window_days': 7}) }}

select
    visitor_id,
    event_at
from {{ ref('liftwell', 'events') }}
where event_name in ('page_view', 'screen_view')
