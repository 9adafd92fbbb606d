-- One row per experiment and metric: how it is to be judged, and how far its windows have run.
with windows as (
    select
        experiment,
        window_key,
        sum(waiting_visitors) as waiting_visitors,
        sum(open_visitors) as open_visitors,
        max(last_closes_at) as last_closes_at
    from {{ ref('liftwell', 'slot_counts') }}
    group by all
),

own_days as (
    select
        model_days.model as metric,
        model_days.day,
        model_days.row_count,
        max(model_days.day) over (partition by model_days.model) as last_day
    from {{ ref('liftwell', 'model_days') }} as model_days
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    inner join {{ liftwell.plan_rows('metrics', 'metric string, reads_own_tables boolean') }} as metrics
        on model_days.model = metrics.metric and metrics.reads_own_tables
    where model_days.fault is null and model_days.last_at < reach.ends_at and reach.as_of is null
),

own_tables as (
    select
        metric,
        last_day,
        sum(row_count) / 7 as daily_rows
    from own_days
    where day > last_day - 7
    group by metric, last_day
),

metrics as (
    select
        metrics.* except (definition),
        experiments.alpha,
        experiments.sequential,
        experiments.cuped,
        experiments.planned_visitors,
        experiments.is_clustered,
        experiments.is_bandit,
        experiments.ends_at is not null as has_end,
        coalesce(windows.open_visitors, 0) > 0 as has_open_windows,
        cast(coalesce(windows.waiting_visitors, 0) as bigint) as waiting_visitors,
        case
            when experiments.ends_at is not null then greatest(experiments.ends_at, windows.last_closes_at)
        end as final_at
    from {{ ref('liftwell', 'planned_metrics') }} as metrics
    inner join {{ ref('liftwell', 'analysed_experiments') }} as experiments using (experiment)
    left join windows using (experiment, window_key)
),

-- Whole days that the events cover and a metric's own table does not. In a quiet table they may really be empty.
lags as (
    select
        metrics.experiment,
        metrics.metric,
        own_tables.daily_rows,
        cast(
            {{ liftwell.local_date('least(metrics.final_at, reach.data_through)') }} - own_tables.last_day as int
        ) - 1 as days
    from metrics
    inner join own_tables on metrics.metric = own_tables.metric
    cross join {{ ref('liftwell', 'data_reach') }} as reach
)

select
    metrics.*,
    {{ liftwell.date_before('metrics.final_at') }} as final_date,
    {{ liftwell.date_before('least(metrics.final_at, reach.ends_at)') }} as last_date,
    coalesce(lags.days, 0) as missing_days,
    metrics.has_open_windows or lags.days is not null as is_partial,
    coalesce(reach.data_through >= metrics.final_at, false) and lags.days is null as is_final
from metrics
cross join {{ ref('liftwell', 'data_reach') }} as reach
left join lags
    on metrics.experiment = lags.experiment and metrics.metric = lags.metric and lags.days * lags.daily_rows >= 20
