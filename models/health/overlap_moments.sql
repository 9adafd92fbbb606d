-- One row per experiment, primary metric, variant and period, and variant of another experiment that ran at the
-- same time: the moments of the visitors who were in both.
-- A pair keeps its rows from this table's last version while neither experiment changes.
{% set status = ref('liftwell', 'experiment_status') %}
{% set reuses = liftwell.has_last_version() and liftwell.last_fresh_key(status) %}
{# Each experiment meets this many that began before it and after it, so the work grows only with their number. #}
{% set neighbours = 12 %}

with experiments as (
    select
        experiment_key,
        experiment,
        is_stale,
        starts_at,
        coalesce(ends_at, timestamp '9999-01-01') as ends_at,
        row_number() over (order by starts_at, experiment) - 1 as position,
        cast(floor(position / {{ neighbours }}) as int) as block
    from {{ ref('liftwell', 'keyed_experiments') }}
    where is_declared and not is_clustered
),

neighbours as (
    select
        own.is_stale or other.is_stale as is_stale,
        own.experiment_key as own_key,
        own.block,
        other.experiment_key as other_key,
        other.experiment as other_experiment
    from experiments as own
    inner join experiments as other on own.starts_at < other.ends_at and own.ends_at > other.starts_at
    where abs(own.position - other.position) between 1 and {{ neighbours }}
),

{% if reuses %}
kept as (
    select last_version.*
    from {{ this }} as last_version
    inner join neighbours using (own_key, other_key)
    where not neighbours.is_stale
),
{% endif %}

pairs as (
    select * from neighbours
    {% if reuses %}
    anti join kept using (own_key, other_key)
    {% endif %}
),

arms as (
    select distinct
        slots.experiment_key as own_key,
        slots.arm_key,
        metrics.metric_key,
        slots.experiment,
        metrics.metric,
        slots.variant,
        slots.period,
        pairs.block,
        cast(dense_rank() over (order by slots.experiment_key, slots.arm_key, metrics.metric_key) as int) as arm
    from {{ ref('liftwell', 'slots') }} as slots
    inner join {{ ref('liftwell', 'planned_metrics') }} as metrics
        on slots.experiment = metrics.experiment and slots.window_key = metrics.window_key
    inner join pairs on slots.experiment_key = pairs.own_key
    where metrics.role = 'primary'
),

other_kinds as (
    select distinct
        pairs.other_key,
        pairs.block,
        kinds.kind_key,
        kinds.variant as other_variant,
        cast(dense_rank() over (order by pairs.other_key, kinds.variant) as int) as other_arm
    from {{ ref('liftwell', 'kind_periods') }} as kinds
    inner join pairs on kinds.experiment_key = pairs.other_key
),

outcomes as (
    select
        arms.block,
        arms.arm,
        outcomes.visitor_key,
        outcomes.y
    from {{ ref('liftwell', 'capped_outcomes') }} as outcomes
    inner join arms
        on
            outcomes.experiment_key = arms.own_key
            and outcomes.arm_key = arms.arm_key
            and outcomes.metric_key = arms.metric_key
    where outcomes.next_date is null and outcomes.metric_key in {{ liftwell.primary_metric_keys() }}
),

assignments as (
    select
        other_kinds.block,
        other_kinds.other_arm,
        visitors.visitor_key
    from {{ ref('liftwell', 'first_exposures') }} as visitors
    inner join other_kinds
        on visitors.experiment_key = other_kinds.other_key and visitors.kind_key = other_kinds.kind_key
    where visitors.reason is null
),

moments as (
    select
        outcomes.arm,
        assignments.other_arm,
        count(*) as units,
        count(nullif(outcomes.y, 0)) as nonzero_units,
        avg(outcomes.y) as mean_y,
        covar_samp(outcomes.y, outcomes.y) as cov_yy
    from outcomes
    inner join assignments using (block, visitor_key)
    group by all
),

other_arms as (
    select distinct
        other_arm,
        other_key,
        other_variant
    from other_kinds
)

select
    own_key,
    other_key,
    arms.experiment,
    arms.metric,
    arms.variant,
    arms.period,
    pairs.other_experiment,
    other_arms.other_variant,
    moments.units,
    moments.nonzero_units,
    moments.mean_y,
    moments.cov_yy
from moments
inner join arms using (arm)
inner join other_arms using (other_arm)
inner join pairs using (own_key, other_key)
{% if reuses %}
union all
select * from kept
{% endif %}
