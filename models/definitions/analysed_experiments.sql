-- One row per declared experiment, and per undeclared one in the feed that can inform a prior.
{% set shared = [
    'experiment', 'starts_at', 'ends_at', 'control', 'alpha', 'sequential', 'cuped', 'planned_visitors',
    'keeps_multi_variant', 'is_clustered', 'is_bandit', 'definition',
] %}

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
        {{ liftwell.ordered_list('variant', 'variant') }} as found_variants,
        0.05 as alpha,
        false as sequential,
        true as cuped,
        20000 as planned_visitors,
        false as keeps_multi_variant,
        false as is_clustered,
        false as is_bandit,
        '' as definition
    from found_variants
    group by experiment
    having count(*) between 2 and 100
),

newest as (
    select max(starts_at) as starts_at from declared
)

-- No experiment is on both sides.
select
    declared.* except ({{ shared | join(', ') }}),
    {%- for name in shared %}
    coalesce(declared.{{ name }}, found.{{ name }}) as {{ name }},
    {%- endfor %}
    found.found_variants,
    declared.experiment is not null as is_declared
from declared
full join found on declared.experiment = found.experiment
cross join newest
where declared.experiment is not null or found.ends_at <= newest.starts_at
