-- One row per day and name in the feeds: an event's name, or an experiment and variant.
{{ config(materialized='replaced_view') }}

select
    feed_days.experiment,
    feed_days.variant,
    feed_days.event_name,
    feed_days.day,
    cast(sum(feed_days.row_count) as bigint) as row_count
from {{ ref('liftwell', 'feed_days') }} as feed_days
cross join {{ ref('liftwell', 'feed_reach') }} as reach
where feed_days.kind in ('events', 'exposures') and feed_days.fault is null and feed_days.last_at < reach.limit_at
group by all
