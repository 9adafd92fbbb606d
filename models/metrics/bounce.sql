-- The share of visits that end on their first page, within ten seconds.
-- A visit is dated when it closes, so the one in which the visitor was exposed counts.
{{ config(meta={'type': 'ratio', 'lower_is_better': true}) }}

select
    visitor_id,
    closed_at as event_at,
    case when page_views = 1 and seconds < 10 then 1 else 0 end as value,
    1 as denominator
from {{ ref('liftwell', 'visits') }}
where page_views > 0
