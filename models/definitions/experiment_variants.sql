-- One row per experiment, weight period and variant. A period with a segment applies to that segment alone.
with declared as (
    select * from {{ liftwell.plan_rows('weights', '
        experiment string, period int, starts_at timestamp, ends_at timestamp, segment string,
        variant string, position int, is_control boolean, weight double
    ') }} as weights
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
