-- One row per day and fault of each model that may hold any SQL, with a checksum that shows when it changes.
-- Metrics that only filter the events change when the events do, so they are not here.
-- A pure model over unchanged feeds keeps its rows from this table's last version.
{{ config(post_hook='{{ liftwell.stamp(this, liftwell.model_fingerprints()) }}') }}
{% set fingerprints = liftwell.model_fingerprints() %}
{% set before = liftwell.stamp_on(this) if fingerprints else {} %}
{% set kept = fingerprints.items() | select('in', before.items()) | map('first') | list %}

with model_rows as (
    select
        cast(null as string) as model,
        false as is_metric,
        cast(null as string) as experiment,
        cast(null as string) as visitor_id,
        cast(null as timestamp) as event_at,
        false as lacks_value,
        hash(0) as content
    where false

    {% for metric in liftwell.plan('metrics') | rejectattr('only_filters_events') if metric.metric not in kept %}
    union all
    select
        {{ liftwell.text(metric.metric) }} as model,
        true as is_metric,
        {{ 'experiment' if metric.is_built_in else 'null' }} as experiment,
        visitor_id,
        event_at,
        {{ 'value is null' if metric.type == 'first' else 'false' }} as lacks_value,
        hash({{ liftwell.metric_columns(metric) | join(', ') }}) as content
    from ({{ liftwell.metric_input(metric) }}) as metric_input
    {% endfor %}

    {% for audience in liftwell.planned('experiments', 'audience') if audience not in kept %}
    union all
    select
        {{ liftwell.text(audience) }} as model,
        false as is_metric,
        null as experiment,
        visitor_id,
        coalesce(eligible_at, timestamp '1970-01-01') as event_at,
        false as lacks_value,
        hash(visitor_id, eligible_at) as content
    from ({{ liftwell.audience_input(audience) }}) as audience_input
    {% endfor %}
)

select
    model,
    is_metric,
    experiment,
    {{ liftwell.local_date('event_at') }} as day,
    {{ liftwell.is_past_as_of('event_at') }} as is_past_as_of,
    coalesce(
        {{ liftwell.row_fault({'ids': ['visitor_id'], 'time': 'event_at'}) }},
        case when lacks_value then 'no_valid_value' end
    ) as fault,
    count(*) as row_count,
    max(event_at) as last_at,
    {{ liftwell.checksum(['content']) }} as checksum
from model_rows
group by all

{% for name in kept %}
union all
select * from {{ this }}
where model = {{ liftwell.text(name) }}
{% endfor %}
