-- Seconds on the site per visitor.
-- A visit is dated by its end, so the one in which the visitor was exposed counts.
{{ config(meta={'type': 'sum'}) }}

select
    visitor_id,
    ended_at as event_at,
    seconds as value
from {{ ref('liftwell', 'visits') }}
