-- The share of visitors who view a product, add to the cart, check out and buy, in that order, within a week.
-- Name your own events below. Each step carries forward the time of the latest view that led to it.
{{ config(meta={'type': 'conversion'}) }}

with viewed as (
    select
        visitor_id,
        event_at,
        event_name,
        max(case when event_name = 'product_view' then event_at end)
            over (partition by visitor_id order by event_at) as viewed_at
    from {{ ref('liftwell', 'visit_events') }}
),

added as (
    select
        *,
        max(case when event_name = 'cart_add' then viewed_at end)
            over (partition by visitor_id order by event_at) as added_from
    from viewed
),

checked_out as (
    select
        *,
        max(case when event_name = 'checkout' then added_from end)
            over (partition by visitor_id order by event_at) as checked_out_from
    from added
)

select
    visitor_id,
    event_at
from checked_out
where event_name = 'purchase' and event_at < checked_out_from + interval 7 day
