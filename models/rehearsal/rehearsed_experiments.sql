-- The pretend experiments, each dated so that its last window closes with the last whole day of data.
with days as (
    select
        feed_days.day,
        sum(feed_days.row_count) as row_count
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    where feed_days.kind in ('events', 'exposures') and feed_days.fault is null and feed_days.last_at < reach.ends_at
    group by feed_days.day
),

-- A few rows with old dates are no history, and exposures say nothing of outcomes before the events begin.
starts as (
    select min(feed_days.day) as first_day
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    inner join days on feed_days.day = days.day
    where
        feed_days.kind in ('events', 'exposures')
        and days.row_count * 20 >= (select avg(all_days.row_count) from days as all_days)
    group by feed_days.kind
    order by feed_days.kind = 'events' desc
    limit 1
),

history as (
    select
        (select starts.first_day from starts) as first_day,
        coalesce(
            least({{ liftwell.local_date('reach.data_through') }}, (select max(days.day) + 1 from days)),
            date '2000-01-01'
        ) as end_day
    from {{ ref('liftwell', 'data_reach') }} as reach
),

spans as (
    select
        rehearsals.*,
        history.first_day,
        case when history.first_day is not null then history.end_day - 1 end as data_through,
        history.end_day - rehearsals.days_after_end - 7 * rehearsals.weeks as start_date,
        history.end_day - rehearsals.days_after_end as end_date
    from {{ liftwell.plan_rows('rehearsals', 'experiment string, weeks int, days_after_end int') if execute }}
        as rehearsals
    cross join history
)

select
    declared.* exclude (starts_at, ends_at),
    {{ liftwell.local_to_utc('spans.start_date') }} as starts_at,
    {{ liftwell.local_to_utc('spans.end_date') }} as ends_at,
    spans.weeks,
    spans.days_after_end,
    spans.data_through,
    spans.start_date,
    spans.end_date,
    coalesce(spans.start_date >= spans.first_day, false) as has_history,
    least(greatest(spans.start_date - spans.first_day, 0), {{ liftwell.pre_period_days() }}) as pre_period_days
from {{ ref('liftwell', 'declared_experiments') }} as declared
inner join spans on declared.experiment = spans.experiment
