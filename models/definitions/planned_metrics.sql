-- One row per experiment and metric. Metrics with the same window share a window_key, and are reduced together.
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
)

select
    roles.*,
    metrics.metric_key,
    cast(dense_rank() over (
        partition by roles.experiment
        order by roles.window_start_days, roles.window_days nulls last, roles.delay_days, roles.closed_windows_only
    ) as int) as window_key
from roles
inner join {{ liftwell.plan_rows('metrics', 'metric string, metric_key int') }} as metrics
    on roles.metric = metrics.metric
