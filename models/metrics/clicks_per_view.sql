-- Clicks per page view.
{{ config(meta={'type': 'ratio'}) }}

select
    visitor_id,
    event_at,
    case when event_name = 'page_view' then 0 else 1 end as value,
    case when event_name = 'page_view' then 1 else 0 end as denominator
from {{ ref('liftwell', 'events') }}
where event_name in ('page_view', 'click', 'link_click', 'custom_link')
