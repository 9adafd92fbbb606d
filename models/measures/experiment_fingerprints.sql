-- One row per experiment: the span of time that its reduction reads, and a fingerprint of all that it reads.
{{ config(materialized='replaced_view') }}

with experiments as (
    select * from {{ ref('liftwell', 'analysed_experiments') }}
),

metrics as (
    select * from {{ ref('liftwell', 'planned_metrics') }}
),

feed_days as (
    select * from {{ ref('liftwell', 'feed_days') }}
),

reach as (
    select * from {{ ref('liftwell', 'data_reach') }}
),

needs as (
    select
        experiment,
        max(window_start_days + coalesce(window_days, 0) + delay_days) as days_after_end,
        {{ liftwell.joined(liftwell.ordered_list('definition', 'metric'), '') }} as metric_definitions
    from metrics
    group by experiment
),

spans as (
    select
        experiments.experiment,
        experiments.audience,
        experiments.experiment in (
            select attributes.experiment
            from {{ liftwell.plan_rows('attributes', 'experiment string, attribute string') }} as attributes
            where attributes.attribute = 'new_visitor'
        ) as reads_all_history,
        {{ liftwell.plus_days('experiments.starts_at', -liftwell.pre_period_days()) }} as reads_from,
        least({{ liftwell.plus_days('experiments.ends_at', 'needs.days_after_end') }}, reach.ends_at) as reads_to,
        concat_ws(
            '|', experiments.definition, needs.metric_definitions, experiments.starts_at, experiments.ends_at
        ) as definition
    from experiments
    inner join needs on experiments.experiment = needs.experiment
    cross join reach
),

event_days as (
    select
        feed_days.day,
        feed_days.checksum
    from feed_days
    cross join {{ ref('liftwell', 'feed_reach') }} as feeds
    where feed_days.kind = 'events' and feed_days.fault is null and feed_days.last_at < feeds.events_end_at

    union all

    -- A repeat can be removed because of a delivery on another day, or the order of the feeds.
    select
        {{ liftwell.local_date('event_at') }} as day,
        {{ liftwell.checksum(['*columns(*)']) }} as checksum
    from {{ ref('liftwell', 'repeated_events') }}
    where not _is_first
    group by all
),

inputs as (
    select
        spans.experiment,
        event_days.checksum
    from spans
    inner join event_days
        on
            event_days.day <= {{ liftwell.date_before('spans.reads_to') }}
            and (spans.reads_all_history or event_days.day >= {{ liftwell.local_date('spans.reads_from') }})

    union all

    select
        feed_days.experiment,
        feed_days.checksum
    from feed_days
    cross join reach
    where feed_days.kind = 'exposures' and feed_days.last_at < reach.ends_at

    union all

    select
        spans.experiment,
        model_days.checksum
    from spans
    left join metrics on spans.experiment = metrics.experiment
    inner join {{ ref('liftwell', 'model_days') }} as model_days
        on
            metrics.metric = model_days.model
            and coalesce(model_days.experiment, spans.experiment) = spans.experiment
            and model_days.day between {{ liftwell.local_date('spans.reads_from') }}
            and {{ liftwell.date_before('spans.reads_to') }}

    union all

    select
        spans.experiment,
        model_days.checksum
    from spans
    inner join {{ ref('liftwell', 'model_days') }} as model_days
        on spans.audience = model_days.model and model_days.day <= {{ liftwell.date_before('spans.reads_to') }}

    {% if liftwell.plan('features').audiences %}
    union all

    -- The site's other visitors are counted too, under any link and from any metric's rows.
    select
        spans.experiment,
        model_days.checksum
    from spans
    inner join {{ ref('liftwell', 'model_days') }} as model_days
        on model_days.day between {{ liftwell.local_date('spans.reads_from') }}
            and {{ liftwell.date_before('spans.reads_to') }}
    where spans.audience is not null and model_days.is_metric and model_days.experiment is null

    union all

    select
        spans.experiment,
        {{ liftwell.checksum(['links.anonymous_id', 'links.user_id']) }} as checksum
    from spans
    cross join {{ ref('liftwell', 'person_links') }} as links
    where spans.audience is not null and links.reason is null
    group by spans.experiment
    {% endif %}

    {% if liftwell.plan('networks') %}
    union all

    select
        experiment,
        {{ liftwell.checksum(['visitor_id', 'cluster_id']) }} as checksum
    from {{ ref('liftwell', 'network_clusters') }}
    group by experiment
    {% endif %}
)

select
    spans.experiment,
    spans.reads_from,
    spans.reads_to,
    md5(concat_ws(
        '|',
        '{{ liftwell.plan("version") }}',
        '{{ liftwell.reduction_setting() }}',
        spans.definition,
        spans.reads_to,
        case when reach.data_through < spans.reads_to then reach.data_through end,
        reach.data_through is null,
        sum(inputs.checksum)
    )) as fingerprint
from spans
cross join reach
left join inputs on spans.experiment = inputs.experiment
group by spans.experiment, spans.reads_from, spans.reads_to, spans.definition, reach.data_through
