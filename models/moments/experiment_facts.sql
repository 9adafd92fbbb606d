-- One row per experiment: what the health checks need to know about its visitors and its feeds.
with metrics as (
    select
        experiment,
        max(last_date) as last_date
    from {{ ref('liftwell', 'experiment_metrics') }}
    group by experiment
),

experiments as (
    select
        experiments.*,
        {{ liftwell.local_date('experiments.starts_at') }} as start_date,
        {{ liftwell.date_before('experiments.ends_at') }} + 1 as end_date,
        metrics.last_date
    from {{ ref('liftwell', 'keyed_experiments') }} as experiments
    inner join metrics using (experiment)
),

visitors as (
    select
        experiment_key,
        sum(visitors) filter (where reason is null) as visitors,
        sum(case when reason is null then multi_variant_visitors else visitors end) filter (
            where coalesce(reason, 'multiple_variants') in ('multiple_variants', 'cluster_in_several_variants')
        ) as multi_variant_visitors,
        sum(visitors) filter (where reason = 'undeclared_variant') as undeclared_variant_visitors,
        sum(visitors) filter (where reason = 'missing_variant') as missing_variant_visitors
    from {{ ref('liftwell', 'exposure_counts') }}
    group by experiment_key
),

event_days as (
    select
        feed,
        day,
        sum(row_count) as row_count
    from {{ ref('liftwell', 'feed_days') }}
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    where kind = 'events' and fault is null and last_at < reach.events_end_at
    group by all
),

-- Silence is a gap only in a feed that is busy enough to have something to say every day.
silent_days as (
    select
        feed,
        {{ liftwell.dates_between('min(day)', 'max(day)') }} as day
    from event_days
    group by feed
    having median(row_count) >= 20
    except
    select
        feed,
        day
    from event_days
),

gaps as (
    select
        experiments.experiment,
        count(distinct silent_days.day) as days
    from experiments
    inner join silent_days on silent_days.day between experiments.start_date and experiments.last_date
    group by experiments.experiment
),

enrolment as (
    select
        experiment,
        min(date) as first_date,
        max(date) as last_date
    from {{ ref('liftwell', 'slot_counts') }}
    group by experiment
)

select
    experiments.experiment,
    experiments.description,
    experiments.is_declared,
    experiments.start_date,
    experiments.end_date,
    experiments.last_date,
    enrolment.first_date as first_exposure_date,
    experiments.keeps_multi_variant,
    experiments.factors,
    experiments.audience,
    experiments.traffic_share,
    cast(coalesce(visitors.visitors, 0) as bigint) as visitors,
    cast(coalesce(visitors.multi_variant_visitors, 0) as bigint) as multi_variant_visitors,
    cast(coalesce(visitors.undeclared_variant_visitors, 0) as bigint) as undeclared_variant_visitors,
    cast(coalesce(visitors.missing_variant_visitors, 0) as bigint) as missing_variant_visitors,
    coalesce(gaps.days, 0) as feed_gap_days,
    greatest(enrolment.last_date - {{ liftwell.local_date('reach.data_through') }}, 0) as feed_lag_days
from experiments
cross join {{ ref('liftwell', 'data_reach') }} as reach
left join visitors on experiments.experiment_key = visitors.experiment_key
left join gaps on experiments.experiment = gaps.experiment
left join enrolment on experiments.experiment = enrolment.experiment
