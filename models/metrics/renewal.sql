-- The share of subscribers who pay again for a 30-day term, at most 7 days late.
-- Each `subscription_payment` starts a term, whose row is dated when its grace ends. The window below
-- (the grace, then the term) takes just the terms that were running at exposure, so the variant cannot
-- change who is counted. For other lengths, change it together with the interval, which is their sum.
{{ config(meta={'type': 'first', 'window_start_days': 7, 'window_days': 30}) }}

with terms as (
    select
        visitor_id,
        event_at + interval 37 day as grace_ends_at,
        lead(event_at) over (partition by visitor_id order by event_at) as paid_again_at
    from {{ ref('liftwell', 'visit_events') }}
    where event_name = 'subscription_payment'
    group by visitor_id, event_at
)

select
    visitor_id,
    grace_ends_at as event_at,
    case when paid_again_at < grace_ends_at then 1 else 0 end as value
from terms
where grace_ends_at < (select reach.events_end_at from {{ ref('liftwell', 'feed_reach') }} as reach)
