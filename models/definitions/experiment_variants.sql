-- One row per experiment, weight period and variant. A period with a segment applies to that segment alone.
with planned as (
    select * from {{ liftwell.plan_rows('weights', '
        experiment string, period int, starts_at timestamp, ends_at timestamp, segment string,
        variant string, position int, is_control boolean, weight double
    ') }} as weights
),

-- A build adds to a bandit's log. Weights that the data has not reached stay out, so the next build reads the same.
declared as (
    select
        planned.experiment,
        planned.period,
        planned.starts_at,
        case when not experiments.is_bandit or planned.ends_at < reach.ends_at then planned.ends_at end as ends_at,
        planned.segment,
        planned.variant,
        planned.position,
        planned.is_control,
        planned.weight
    from planned
    inner join {{ ref('liftwell', 'analysed_experiments') }} as experiments
        on planned.experiment = experiments.experiment
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    where not experiments.is_bandit or planned.period = 0 or planned.starts_at < reach.ends_at
),

found as (
    select
        experiment,
        starts_at,
        control,
        {{ liftwell.each('found_variants') }} as variant
    from {{ ref('liftwell', 'analysed_experiments') }}
),

variants as (
    select * from declared
    union all
    select
        experiment,
        0 as period,
        starts_at,
        null as ends_at,
        null as segment,
        variant,
        cast(row_number() over (partition by experiment order by variant) - 1 as int) as position,
        variant = control as is_control,
        null as weight
    from found
)

select
    *,
    {{ liftwell.local_date('starts_at') }} as starts_on
from variants
