-- One row per experiment with an audience, metric and treatment: the effect if the whole audience had it.
{{ config(materialized='replaced_view') }}

with results as (
    select * from {{ ref('liftwell', 'inferred_experiment_results') }}
),

-- What a metric's mean is multiplied by to give its total: the visitors, or a ratio's denominator.
tested as (
    select
        experiment,
        metric,
        sum(visitors) as visitors,
        sum(units * mean_w) as denominator
    from {{ ref('liftwell', 'variant_moments') }}
    group by all
),

sites as (
    select
        experiments.experiment,
        metrics.metric,
        experiments.audience,
        experiments.traffic_share,
        tested.visitors as tested_visitors,
        round(tested.visitors / experiments.traffic_share) as eligible_visitors,
        tested.denominator / experiments.traffic_share as scale,
        metrics.is_built_in,
        control.adjusted_mean * tested.denominator + untested.total as measured_total,
        -- Expected revenue is predicted only for an experiment's own visitors.
        case when isfinite(measured_total) and not metrics.is_built_in then measured_total end as site_total
    from {{ ref('liftwell', 'untested_totals') }} as untested
    inner join {{ ref('liftwell', 'keyed_experiments') }} as experiments
        on untested.experiment_key = experiments.experiment_key
    inner join {{ liftwell.plan_rows('metrics', 'metric string, metric_key int, is_built_in boolean') }} as metrics
        on untested.metric_key = metrics.metric_key
    left join tested on experiments.experiment = tested.experiment and metrics.metric = tested.metric
    left join results as control
        on experiments.experiment = control.experiment and metrics.metric = control.metric and control.is_control
)

select
    sites.*,
    results.variant,
    results.lift,
    results.verdict,
    {% for bound in ('', '_low', '_high') %}
    results.difference{{ bound }} * sites.scale as total_difference{{ bound }},
    total_difference{{ bound }} / nullif(abs(sites.site_total), 0) as site_lift{{ bound }},
    {% endfor %}
    coalesce(
        results.reason,
        case
            when sites.is_built_in then 'not_measured_outside'
            when sites.site_total is null then 'non_finite_input'
            when sites.site_total = 0 then 'zero_site_total'
        end
    ) as reason
from sites
inner join results on sites.experiment = results.experiment and sites.metric = results.metric
where not results.is_control
