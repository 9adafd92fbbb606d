-- The share of visitors who click.
-- Narrow it to your button with a condition on the page or another column.
{{ config(meta={'type': 'conversion'}) }}

select
    visitor_id,
    event_at
from {{ ref('liftwell', 'events') }}
where event_name in ('click', 'link_click', 'custom_link')
