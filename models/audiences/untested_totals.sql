-- One row per experiment with an audience and metric: the total of the site's other visitors. Each is measured
-- over the metric's window, from when they were first seen during the experiment.
{{ config(materialized='by_experiment') }}
{% set measures, status = liftwell.plan('measures'), ref('liftwell', 'experiment_status') %}
{% set keyed = ref('liftwell', 'keyed_experiments') %}
{% set reads_from = liftwell.time_in(keyed, 'min(starts_at) filter (where is_stale and audience is not null)') %}
{% set reads_to = liftwell.time_in(status, 'max(reads_to) filter (where is_stale)') %}

with experiments as (
    select
        keyed.*,
        status.reads_to,
        least(keyed.ends_at, status.reads_to) as enrols_to
    from {{ keyed }} as keyed
    inner join {{ status }} as status on keyed.experiment_key = status.experiment_key
    where keyed.is_stale and keyed.audience is not null
),

links as (
    select * from {{ ref('liftwell', 'person_links') }}
    where reason is null
),

metric_rows as (
    select
        metric_rows.* except (visitor_id),
        coalesce(links.user_id, metric_rows.visitor_id) as visitor_id
    from {{ ref('liftwell', 'metric_rows') }} as metric_rows
    left join links on metric_rows.visitor_id = links.anonymous_id
    where
        metric_rows.only_in_experiment is null
        and metric_rows.visitor_id <> ''
        and metric_rows.event_at >= {{ reads_from }}
        and metric_rows.event_at < {{ reads_to }}
),

sightings as (
    select
        coalesce(links.user_id, events.visitor_id) as visitor_id,
        events.event_at
    from {{ ref('liftwell', 'events') }} as events
    left join links on events.visitor_id = links.anonymous_id
    where events.event_at >= {{ reads_from }} and events.event_at < {{ reads_to }}
    -- A metric may read a table that no feed covers.
    union all
    select
        visitor_id,
        event_at
    from metric_rows
),

tested as (
    select
        visitors.experiment_key,
        ids.visitor_id
    from {{ ref('liftwell', 'first_exposures') }} as visitors
    inner join {{ ref('liftwell', 'visitor_keys') }} as ids on visitors.visitor_key = ids.visitor_key
    where {{ liftwell.is_stale('visitors.experiment_key') }} and visitors.reason is null
),

seen as (
    select
        experiments.experiment_key,
        sightings.visitor_id,
        min(sightings.event_at) as seen_at
    from sightings
    inner join experiments on sightings.event_at >= experiments.starts_at and sightings.event_at < experiments.enrols_to
    group by all
),

spans as (
    select distinct
        experiment,
        window_key,
        window_start_days,
        window_days,
        closed_windows_only,
        lags_from
    from {{ ref('liftwell', 'planned_metrics') }}
),

windows as (
    select
        seen.experiment_key,
        seen.visitor_id,
        spans.window_key,
        spans.closed_windows_only,
        spans.lags_from,
        experiments.reads_to,
        {{ liftwell.plus_days('seen.seen_at', 'spans.window_start_days') }} as opens_at,
        coalesce(
            {{ liftwell.plus_days('seen.seen_at', 'spans.window_start_days + spans.window_days') }},
            experiments.ends_at,
            timestamp '9999-01-01'
        ) as closes_at
    from seen
    anti join tested on seen.experiment_key = tested.experiment_key and seen.visitor_id = tested.visitor_id
    inner join experiments on seen.experiment_key = experiments.experiment_key
    inner join spans on experiments.experiment = spans.experiment
),

visitor_totals as (
    select
        windows.experiment_key,
        windows.window_key
        {%- for measure in measures %},
        {{ liftwell.measure_total(measure) }} as {{ measure.name }}
        {%- endfor %}
    from windows
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    inner join metric_rows
        on
            windows.visitor_id = metric_rows.visitor_id
            and windows.opens_at <= metric_rows.event_at
            and least(windows.closes_at, windows.reads_to) > metric_rows.event_at
    where not windows.closed_windows_only or windows.closes_at <= least(windows.lags_from, reach.data_through)
    group by windows.experiment_key, windows.window_key, windows.visitor_id
),

outcomes as (
    select
        experiments.experiment_key,
        metrics.metric_key,
        metrics.cap,
        case metrics.metric_key
            when -1 then 0
            {%- for metric in liftwell.plan('metrics') if metric.measures %}
            when {{ metric.metric_key }}
                then cast({{ metric.measures[0] }}{{ ' > 0' if metric.type == 'conversion' }} as double)
            {%- endfor %}
        end as y
    from experiments
    inner join {{ ref('liftwell', 'planned_metrics') }} as metrics on experiments.experiment = metrics.experiment
    left join visitor_totals
        on experiments.experiment_key = visitor_totals.experiment_key and metrics.window_key = visitor_totals.window_key
),

caps as (
    select distinct
        experiment_key,
        metric_key,
        cap_low,
        cap_high
    from {{ ref('liftwell', 'metric_caps') }}
)

select
    outcomes.experiment_key,
    outcomes.metric_key,
    sum(greatest(least(coalesce(outcomes.y, 0), caps.cap_high), caps.cap_low)) as total
from outcomes
left join caps
    on
        outcomes.experiment_key = caps.experiment_key
        and outcomes.metric_key = caps.metric_key
        and outcomes.cap is not null
group by all
