-- One row per experiment, metric window, period and group of exposure kinds. A visitor is in one slot per window.
-- arm_key is the first slot of the same window, period and variant.
{{ config(materialized='by_experiment') }}

with windows as (
    select distinct
        experiments.experiment_key,
        experiments.experiment,
        experiments.ends_at,
        metrics.window_key,
        metrics.window_start_days,
        metrics.window_days,
        metrics.delay_days,
        metrics.closed_windows_only,
        metrics.lags_from,
        case when experiments.cuped then {{ liftwell.pre_period_days() }} else 0 end as pre_period_days
    from {{ ref('liftwell', 'planned_metrics') }} as metrics
    inner join {{ ref('liftwell', 'keyed_experiments') }} as experiments on metrics.experiment = experiments.experiment
    where experiments.is_stale
),

kind_groups as (
    select distinct
        experiment_key,
        period,
        variant,
        group_key
    from {{ ref('liftwell', 'kind_periods') }}
),

numbered as (
    select
        windows.*,
        kind_groups.period,
        kind_groups.variant,
        kind_groups.group_key,
        cast(row_number() over (
            order by windows.experiment_key, windows.window_key, kind_groups.period, kind_groups.group_key
        ) as int) as slot_key
    from windows
    inner join kind_groups on windows.experiment_key = kind_groups.experiment_key
)

select
    *,
    min(slot_key) over (partition by experiment_key, window_key, period, variant) as arm_key
from numbered
