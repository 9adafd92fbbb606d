-- One row per experiment, primary metric, variant, period and span of days since exposure: y is what a visitor
-- added in that span, and w their whole total. Visitors with nothing to count are left for inference to add.
{{ config(materialized='by_experiment') }}
{% set spans = [(0, 0), (1, 2), (3, 6), (7, 13), (14, none)] %}

with arms as (
    select distinct
        slots.experiment_key,
        slots.arm_key,
        metrics.metric_key,
        slots.experiment,
        metrics.metric,
        slots.variant,
        slots.period
    from {{ ref('liftwell', 'slots') }} as slots
    inner join {{ ref('liftwell', 'planned_metrics') }} as metrics
        on slots.experiment = metrics.experiment and slots.window_key = metrics.window_key
    inner join {{ ref('liftwell', 'declared_experiments') }} as declared on slots.experiment = declared.experiment
    -- Elsewhere a state's date is not the day on which its events happened, or totals do not add up over days.
    where
        metrics.role = 'primary'
        and metrics.type in ('conversion', 'count', 'sum')
        and metrics.window_start_days = 0
        and metrics.delay_days = 0
        and not metrics.closed_windows_only
        and not declared.is_clustered
),

states as (
    select
        outcomes.experiment_key,
        outcomes.arm_key,
        outcomes.metric_key,
        outcomes.visitor_key,
        outcomes.y,
        {{ liftwell.local_date('coalesce(visitors.triggered_at, visitors.first_exposed_at)') }} as entry_date,
        cast(outcomes.date - entry_date as int) as first_day,
        cast(outcomes.next_date - entry_date as int) as next_day
    from {{ ref('liftwell', 'capped_outcomes') }} as outcomes
    inner join {{ ref('liftwell', 'first_exposures') }} as visitors
        on outcomes.experiment_key = visitors.experiment_key and outcomes.visitor_key = visitors.visitor_key
    where
        {{ liftwell.is_stale('outcomes.experiment_key') }}
        and {{ liftwell.is_stale('visitors.experiment_key') }}
        and outcomes.metric_key in {{ liftwell.primary_metric_keys() }}
        and outcomes.y <> 0
),

totals as (
    select
        experiment_key,
        arm_key,
        metric_key,
        {%- for _, last in spans[:-1] %}
        sum(case when first_day <= {{ last }} and coalesce(next_day > {{ last }}, true) then y else 0 end)
            as before_day_{{ last + 1 }},
        {%- endfor %}
        sum(case when next_day is null then y else 0 end) as total
    from states
    group by experiment_key, arm_key, metric_key, visitor_key
),

moments as (
    {%- for first, last in spans %}
    {%- set by_its_end = 'total' if last is none else 'before_day_' ~ (last + 1) %}
    {%- set added = by_its_end ~ (' - before_day_' ~ first if first else '') %}
    select
        experiment_key,
        arm_key,
        metric_key,
        {{ first }} as first_day,
        cast({{ 'null' if last is none else last }} as int) as last_day,
        count(*) as units,
        count(nullif({{ added }}, 0)) as nonzero_units,
        avg({{ added }}) as mean_y,
        avg(total) as mean_w,
        covar_samp({{ added }}, {{ added }}) as cov_yy,
        covar_samp({{ added }}, total) as cov_yw,
        covar_samp(total, total) as cov_ww
    from totals
    group by experiment_key, arm_key, metric_key
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select *
from arms
inner join moments using (experiment_key, arm_key, metric_key)
