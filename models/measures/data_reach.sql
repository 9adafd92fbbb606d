-- One row. Rows count before ends_at, and windows close up to data_through.
{% do liftwell.refuse_dates_as_midnights() %}

with feeds as (
    select * from {{ ref('liftwell', 'feed_reach') }}
),

metric_days as (
    select
        model_days.model as source,
        model_days.day,
        sum(model_days.row_count) as row_count,
        max(model_days.last_at) as last_at
    from {{ ref('liftwell', 'model_days') }} as model_days
    cross join feeds
    where
        model_days.is_metric
        and model_days.experiment is null
        and model_days.fault is null
        and model_days.last_at < feeds.limit_at
    group by all
),

metrics as (
    select max(last_at) as last_at from ({{ liftwell.without_strays('metric_days') }}) as days
),

last_day as (
    select {{ liftwell.local_date('greatest(metrics.last_at, feeds.last_exposure_at)') }} as day
    from metrics
    cross join feeds
)

select
    feeds.as_of,
    -- With no events feed, the metrics' own tables say how far the data goes.
    coalesce(feeds.data_through, metrics.last_at) as data_through,
    coalesce(
        feeds.as_of,
        least(greatest(feeds.events_end_at, {{ liftwell.local_to_utc('last_day.day + 1') }}), feeds.limit_at)
    ) as ends_at
from feeds
cross join metrics
cross join last_day
