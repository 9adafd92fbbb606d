-- Seconds on one page or screen per visitor.
-- Name yours below. Events need a `page` column, and the last event of a visit has no length.
{{ config(meta={'type': 'sum'}) }}

with stays as (
    select
        visitor_id,
        page,
        event_at as arrived_at,
        lead(event_at) over (partition by visitor_id, visit_id order by event_at, page) as left_at
    from {{ ref('liftwell', 'visit_events') }}
)

select
    visitor_id,
    left_at as event_at,
    {{ dbt.datediff('arrived_at', 'left_at', 'second') }} as value
from stays
where page = 'checkout' and left_at is not null
