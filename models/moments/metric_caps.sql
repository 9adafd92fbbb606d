-- One row per variant of a capped or robust metric. A cap comes from the non-zero totals of all variants together.
{{ config(materialized='by_experiment') }}

with totals as (
    select
        experiment_key,
        metric_key,
        names.experiment,
        names.metric,
        names.variant,
        coalesce(names.cap, 0.99) as quantile,
        outcomes.y,
        outcomes.w
    from {{ ref('liftwell', 'visitor_outcomes') }} as outcomes
    inner join {{ ref('liftwell', 'slot_metrics') }} as names using (experiment_key, slot_key, metric_key)
    where
        outcomes.next_date is null
        and {{ liftwell.is_stale('outcomes.experiment_key') }}
        and outcomes.metric_key in {{ liftwell.metric_keys_with(['cap', 'robust']) }}
),

caps as (
    {% for quantile in (liftwell.planned('roles', 'cap') + [0.99]) | unique %}
    select
        experiment_key,
        metric_key,
        -percentile_cont({{ quantile }}) within group (order by case when y < 0 then -y end) as cap_low,
        percentile_cont({{ quantile }}) within group (order by case when y > 0 then y end) as cap_high,
        percentile_cont({{ quantile }}) within group (order by nullif(abs(w), 0)) as cap_denominator
    from totals
    where quantile = {{ quantile }}
    group by experiment_key, metric_key
    {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    experiment_key,
    metric_key,
    totals.experiment,
    totals.metric,
    totals.variant,
    caps.cap_low,
    caps.cap_high,
    caps.cap_denominator,
    count(
        case when totals.y > caps.cap_high or totals.y < caps.cap_low or abs(totals.w) > caps.cap_denominator then 1 end
    ) as capped_units,
    sum(totals.y) / nullif(sum(totals.w), 0) as uncapped_mean
from totals
inner join caps using (experiment_key, metric_key)
group by all
