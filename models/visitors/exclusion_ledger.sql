-- One row per source and reason. What was read is counted apart from what became of it, so the sum is a real check.
with metric_counts as (
    select
        model_days.model as metric,
        model_days.row_count,
        coalesce(
            model_days.fault,
            case
                when model_days.last_at >= reach.ends_at
                    then case when reach.as_of is null then 'future_dated' else 'after_as_of' end
            end
        ) as reason
    from {{ ref('liftwell', 'model_days') }} as model_days
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    where model_days.is_metric and model_days.experiment is null
),

exposure_counts as (
    select
        status.experiment,
        counts.reason,
        counts.row_count,
        counts.visitors
    from {{ ref('liftwell', 'exposure_counts') }} as counts
    inner join {{ ref('liftwell', 'experiment_status') }} as status using (experiment_key)
),

window_counts as (
    select
        experiment,
        metrics.metric,
        counts.variant,
        sum(counts.visitors) as visitors,
        sum(counts.waiting_visitors) as waiting_visitors
    from {{ ref('liftwell', 'slot_counts') }} as counts
    inner join {{ ref('liftwell', 'planned_metrics') }} as metrics using (experiment, window_key)
    group by all
    having sum(counts.waiting_visitors) > 0
),

-- A null reason is what was kept, and 'read' is everything.
counts as (
    select
        'feed' as source_type,
        feeds.name as feed,
        kind,
        reason,
        row_count
    from {{ ref('liftwell', 'feed_counts') }}
    inner join {{ liftwell.plan_rows('feeds', 'feed int, name string') }} as feeds using (feed)
    union all by name
    select
        'metric' as source_type,
        metric,
        unnest([reason, 'read']) as reason,
        row_count
    from metric_counts
    union all by name
    select
        'identity_links' as source_type,
        unnest([links.reason, 'read']) as reason,
        links.row_count
    from {{ ref('liftwell', 'link_counts') }} as links
    union all by name
    select
        'experiment' as source_type,
        experiment,
        unnest([reason, 'read']) as reason,
        unnest([row_count, 0]) as row_count,
        visitors
    from exposure_counts
    union all by name
    select
        'experiment' as source_type,
        feed_days.experiment,
        'read' as reason,
        feed_days.row_count
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    inner join {{ ref('liftwell', 'experiment_status') }} as status on feed_days.experiment = status.experiment
    where feed_days.fault is null and feed_days.last_at < reach.limit_at
    union all by name
    select
        'window' as source_type,
        experiment,
        metric,
        variant,
        unnest(['read', 'window_open', null]) as reason,
        unnest([visitors, waiting_visitors, visitors - waiting_visitors]) as visitors
    from window_counts
),

reasons as (
    select
        * except (row_count, visitors),
        sum(row_count) as row_count,
        sum(visitors) as visitors
    from counts
    group by all
),

totals as (
    select
        *,
        {% for unit, column in [('rows', 'row_count'), ('visitors', 'visitors')] %}
        sum({{ column }}) filter (where reason = 'read') over source as {{ unit }}_read,
        coalesce(sum({{ column }}) filter (where reason is null) over source, {{ unit }}_read * 0) as {{ unit }}_kept,
        {% endfor %}
        count(nullif(reason, 'read')) over source as reason_count
    from reasons
    window source as (partition by source_type, feed, kind, experiment, metric, variant)
)

-- A source that lost nothing still has a row, to show what was read.
select
    * except (reason, row_count, visitors, reason_count),
    case when reason = 'read' then 'none' else reason end as reason,
    case when reason = 'read' then row_count * 0 else row_count end as rows,
    case when reason = 'read' then visitors * 0 else visitors end as visitors
from totals
where reason <> 'read' or (reason = 'read' and reason_count = 0)
