-- One row per source and reason. What was read is counted apart from what became of it, so the sum is a real check.
with files as (
    select * from {{ ref('liftwell', 'feed_files') }}
),

feed_days as (
    select
        feed_days.*,
        coalesce(
            feed_days.fault,
            case
                when
                    feed_days.last_at >= case feed_days.kind
                        when 'events' then reach.events_end_at
                        when 'exposures' then reach.limit_at
                        else reach.as_of
                    end
                    then case when reach.as_of is null then 'future_dated' else 'after_as_of' end
                when feed_days.experiment is not null and declared.experiment is null then 'undeclared_experiment'
            end
        ) as reason
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    left join {{ ref('liftwell', 'declared_experiments') }} as declared on feed_days.experiment = declared.experiment
),

dropped_by_adapters as (
    select
        feed,
        kind,
        unnest(left_out, recursive := true)
    from files
),

repeats as (
    select
        _origin as feed,
        'events' as kind,
        count(*) as row_count
    from {{ ref('liftwell', 'repeated_events') }}
    where not _is_first
    group by all
),

-- A null reason is what was kept, and 'read' is everything.
feed_counts as (
    select feed, kind, 'read' as reason, row_count from files
    union all
    select feed, kind, 'read' as reason, row_count from dropped_by_adapters
    union all
    select feed, kind, 'read' as reason, row_count from feed_days where part is null
    union all
    select feed, kind, reason, row_count from dropped_by_adapters
    union all
    select feed, kind, reason, row_count from feed_days
    union all
    select feed, kind, 'repeated_event' as reason, row_count from repeats
    union all
    select feed, kind, null as reason, -row_count from repeats
),

metric_counts as (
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

counts as (
    select 'feed' as source_type, feeds.name as feed, kind, reason, row_count
    from feed_counts
    inner join {{ liftwell.plan_rows('feeds', 'feed int, name string') }} as feeds using (feed)
    union all by name
    select 'metric' as source_type, metric, unnest([reason, 'read']) as reason, row_count from metric_counts
    union all by name
    select 'identity_links' as source_type, unnest([reason, 'read']) as reason, count(*) as row_count
    from {{ ref('liftwell', 'person_links') }}
    group by person_links.reason
    union all by name
    select 'experiment' as source_type, experiment, reason, row_count, visitors from exposure_counts
    union all by name
    select 'experiment' as source_type, experiment, 'read' as reason, visitors from exposure_counts
    union all by name
    select 'experiment' as source_type, experiment, 'read' as reason, row_count from feed_days
    where kind = 'exposures' and reason is null
    union all by name
    select
        'window' as source_type, experiment, metric, variant,
        unnest(['read', 'window_open', null]) as reason,
        unnest([visitors, waiting_visitors, visitors - waiting_visitors]) as visitors
    from window_counts
),

reasons as (
    select
        * exclude (row_count, visitors),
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
    * exclude (reason, row_count, visitors, reason_count),
    case when reason = 'read' then 'none' else reason end as reason,
    case when reason = 'read' then row_count * 0 else row_count end as "rows",
    case when reason = 'read' then visitors * 0 else visitors end as visitors
from totals
where reason <> 'read' or (reason = 'read' and reason_count = 0)
