-- One row per matured experiment, variant, period and proxy: the moments of the proxy and of realised revenue
-- over randomised units. A visitor's trial counts exactly when it counts towards the metric.
{% set block = liftwell.plan('expected_revenue') %}
{% set days_to_wait = {
    'expected_revenue': block.scoring_day,
    'activity_7_days': 7,
    'conversion_30_days': 30,
    'retention_90_days': 90,
    'contract_value_90_days': 90,
} %}

with matured as (
    select
        metrics.experiment,
        metrics.window_key,
        versions.model_version,
        versions.calibrated_through
    from {{ ref('liftwell', 'experiment_metrics') }} as metrics
    inner join {{ ref('liftwell', 'revenue_versions') }} as versions
        on list_contains(versions.experiments, metrics.experiment) and versions.reason is null
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    where
        metrics.metric = 'expected_revenue'
        and reach.data_through
        >= {{ liftwell.plus_days('metrics.final_at', [block.horizon_days, 90] | max - block.scoring_day) }}
),

scored as (
    select
        trials.*,
        scores.experiment,
        ids.visitor_key,
        scores.value as expected_revenue
    from {{ ref('liftwell', 'expected_revenue') }} as scores
    inner join {{ ref('liftwell', 'trials') }} as trials on scores.visitor_id = trials.visitor_id
    inner join {{ ref('liftwell', 'visitor_keys') }} as ids on scores.visitor_id = ids.visitor_id
),

units as (
    select
        windows.experiment,
        matured.model_version,
        slots.variant,
        slots.period,
        windows.unit_key,
        count(*) as visitors,
        bool_or(scored.started_at <= matured.calibrated_through) as used_in_training,
        {%- for proxy in days_to_wait %}
        coalesce(sum(scored.{{ proxy }}), 0) as {{ proxy }},
        {%- endfor %}
        coalesce(sum(scored.revenue), 0) as revenue
    from {{ ref('liftwell', 'visitor_windows') }} as windows
    inner join matured on windows.experiment = matured.experiment and windows.window_key = matured.window_key
    inner join {{ ref('liftwell', 'slots') }} as slots
        on windows.experiment_key = slots.experiment_key and windows.slot_key = slots.slot_key
    left join scored
        on
            windows.experiment = scored.experiment
            and windows.visitor_key = scored.visitor_key
            and windows.opens_at <= scored.scored_at
            and windows.closes_at > scored.scored_at
    group by all
),

proxies as (
    select
        *,
        unnest([{{ days_to_wait | join(', ') }}]) as measured,
        unnest({{ days_to_wait | list }}) as proxy,
        unnest({{ days_to_wait.values() | list }}) as days_to_wait
    from units
),

moments as (
    select
        experiment,
        model_version,
        variant,
        period,
        proxy,
        days_to_wait,
        bool_or(used_in_training) as has_training_trial,
        count(*) as units,
        cast(sum(visitors) as bigint) as visitors,
        count(*) filter (where revenue > 0) as payers,
        avg(measured) as mean_proxy,
        avg(revenue) as mean_revenue,
        var_samp(measured) as var_proxy,
        var_samp(revenue) as var_revenue,
        covar_samp(measured, revenue) as covariance
    from proxies
    group by all
)

select
    moments.* exclude (has_training_trial),
    moments.variant = experiments.control as is_control,
    bool_or(moments.has_training_trial) over (partition by moments.experiment) as used_in_training
from moments
inner join {{ ref('liftwell', 'declared_experiments') }} as experiments on moments.experiment = experiments.experiment
