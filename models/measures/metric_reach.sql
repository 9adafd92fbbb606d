-- One row per metric whose own table is behind the events: from lags_from on, its rows have yet to arrive.
-- A silence is believed while it would hold under 7 rows at the last week's pace: chance outlasts that once in 1,000.
{{ config(materialized='replaced_view') }}

with own_days as (
    select
        model_days.model as source,
        model_days.day,
        model_days.row_count,
        model_days.last_at
    from {{ ref('liftwell', 'model_days') }} as model_days
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    inner join {{ liftwell.plan_rows('metrics', 'metric string, reads_own_tables boolean') }} as metrics
        on model_days.model = metrics.metric and metrics.reads_own_tables
    where model_days.fault is null and model_days.last_at < reach.ends_at and reach.as_of is null
),

days as (
    select
        *,
        cast(max(day) over (partition by source) - day as int) as days_ago
    from ({{ liftwell.without_strays('own_days') }}) as believable
),

last_week as (
    select
        source as metric,
        {{ liftwell.plus_days('max(last_at)', '7 / (sum(row_count) / 7)') }} as believed_until,
        {{ liftwell.local_to_utc('max(day) + 1') }} as day_ends_at,
        min(case when days_ago > 0 then {{ liftwell.plus_days('last_at', 'days_ago') }} end) as usually_ends_at
    from days
    where days_ago < 7
    group by source
),

-- A shop closes at night, and a table may hold only dates: a day that ran as late as another is whole.
tables as (
    select
        metric,
        case
            when believed_until < usually_ends_at then believed_until
            else greatest(believed_until, day_ends_at)
        end as lags_from
    from last_week
)

select tables.*
from tables
cross join {{ ref('liftwell', 'data_reach') }} as reach
where tables.lags_from < reach.data_through
