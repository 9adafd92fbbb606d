-- One row per declared experiment, and per undeclared one in the feed that can inform a prior.
with declared as (
    select * from {{ liftwell.last_in_use(['declared_experiments', ['rehearsal', 'rehearsed_experiments']]) }}
),

found_variants as (
    select
        feed_days.experiment,
        feed_days.variant,
        min(feed_days.day) as first_day,
        max(feed_days.day) as last_day
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    where
        feed_days.kind = 'exposures'
        and feed_days.fault is null
        and feed_days.variant <> ''
        and feed_days.last_at < reach.limit_at
        and feed_days.experiment not in (select declared.experiment from declared)
    group by all
),

found as (
    select
        experiment,
        {{ liftwell.local_to_utc('min(first_day)') }} as starts_at,
        {{ liftwell.local_to_utc('max(last_day) + 1') }} as ends_at,
        -- The prior on the lift is symmetric, so a wrong guess at the control costs little.
        coalesce(min(case when lower(variant) like '%control%' then variant end), min(variant)) as control,
        list_sort(array_agg(variant)) as found_variants
    from found_variants
    group by experiment
    having count(*) between 2 and 100
)

select
    *,
    true as is_declared
from declared

union all by name

select
    *,
    false as is_declared,
    0.05 as alpha,
    false as sequential,
    true as cuped,
    20000 as planned_visitors,
    false as keeps_multi_variant,
    false as is_clustered,
    false as is_bandit,
    '' as definition
from found
where ends_at <= (select max(declared.starts_at) from declared)
