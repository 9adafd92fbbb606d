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
        coalesce(windows.open_visitors, 0) > 0 as is_partial,
        cast(coalesce(windows.waiting_visitors, 0) as bigint) as waiting_visitors,
        case
            when experiments.ends_at is not null then greatest(experiments.ends_at, windows.last_closes_at)
        end as final_at
    from {{ ref('liftwell', 'planned_metrics') }} as metrics
    inner join {{ ref('liftwell', 'analysed_experiments') }} as experiments using (experiment)
    left join windows using (experiment, window_key)
)

select
    metrics.* except (lags_from),
    {{ liftwell.date_before('metrics.final_at') }} as final_date,
    {{ liftwell.date_before('least(metrics.final_at, reach.ends_at)') }} as last_date,
    -- Whole days that the events cover and the metric's own table does not.
    greatest(cast(
        {{ liftwell.local_date('least(metrics.final_at, reach.data_through)') }}
        - {{ liftwell.date_before('metrics.lags_from') }} as int
    ) - 1, 0) as missing_days,
    coalesce(least(metrics.lags_from, reach.data_through) >= metrics.final_at, false) as is_final
from metrics
cross join {{ ref('liftwell', 'data_reach') }} as reach
