-- One row per experiment and metric. Metrics with the same window share a window_key, and are reduced together.
-- lags_from is where a metric's data stops, if that is before the experiment's last window closes.
{% set columns = '
    metric string, role string, type string, description string, lower_is_better boolean, harm_margin double,
    in_points boolean, cap double, robust boolean, window_days double, window_start_days double,
    delay_days double, closed_windows_only boolean, definition string
' %}

with roles as (
    select * from {{ liftwell.plan_rows('roles', 'experiment string, ' ~ columns) }} as declared

    union all

    select
        experiments.experiment,
        history.*
    from {{ ref('liftwell', 'analysed_experiments') }} as experiments
    cross join {{ liftwell.plan_rows('history_roles', columns) }} as history
    where not experiments.is_declared
),

lags as (
    select
        roles.experiment,
        roles.metric,
        reach.lags_from
    from roles
    inner join {{ ref('liftwell', 'analysed_experiments') }} as experiments on roles.experiment = experiments.experiment
    inner join {{ ref('liftwell', 'metric_reach') }} as reach on roles.metric = reach.metric
    where
        experiments.ends_at is null
        or reach.lags_from
        < {{ liftwell.plus_days('experiments.ends_at', 'roles.window_start_days + coalesce(roles.window_days, 0)') }}
)

select
    roles.* except (definition),
    metrics.metric_key,
    lags.lags_from,
    concat_ws('|', roles.definition, lags.lags_from) as definition,
    cast(dense_rank() over (
        partition by roles.experiment
        order by
            roles.window_start_days,
            roles.window_days nulls last,
            roles.delay_days,
            roles.closed_windows_only,
            lags.lags_from nulls first
    ) as int) as window_key
from roles
inner join {{ liftwell.plan_rows('metrics', 'metric string, metric_key int') }} as metrics
    on roles.metric = metrics.metric
left join lags on roles.experiment = lags.experiment and roles.metric = lags.metric
