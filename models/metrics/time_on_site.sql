-- Seconds on the site per visitor.
-- A visit is dated when it closes, so the one in which the visitor was exposed counts.
{{ config(meta={'type': 'sum'}) }}

select
    visitor_id,
    closed_at as event_at,
    seconds as value
from {{ ref('liftwell', 'visits') }}
