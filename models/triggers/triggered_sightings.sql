-- The sightings, with when each person first reached their experiment's trigger. The others are left out.
{{ config(materialized='replaced_view') }}
{% set keyed, is_wanted = ref('liftwell', 'keyed_experiments'), 'is_stale and trigger_event is not null' %}
{% set starts_at = liftwell.time_in(keyed, 'min(starts_at) filter (where ' ~ is_wanted ~ ')') %}
{% set ends_at = liftwell.time_in(
    keyed, "max(coalesce(ends_at, timestamp '9999-01-01')) filter (where " ~ is_wanted ~ ')'
) %}

with sightings as (
    select
        sightings.*,
        experiments.trigger_event,
        experiments.ends_at
    from {{ liftwell.last_in_use(['sightings', ['audiences', 'audience_sightings']]) }} as sightings
    inner join {{ keyed }} as experiments on sightings.experiment_key = experiments.experiment_key
),

triggers as (
    select
        sightings.experiment_key,
        sightings.visitor_key,
        min(events.event_at) as triggered_at
    from {{ ref('liftwell', 'events') }} as events
    inner join {{ ref('liftwell', 'id_keys') }} as id_keys on events.visitor_id = id_keys.visitor_id
    inner join sightings on id_keys.visitor_key = sightings.visitor_key and events.event_name = sightings.trigger_event
    where
        events.event_at >= {{ starts_at }}
        and events.event_at < {{ ends_at }}
        and events.event_at >= sightings.first_exposed_at
        and (sightings.ends_at is null or events.event_at < sightings.ends_at)
    group by all
)

select
    sightings.* except (reason, triggered_at, trigger_event, ends_at),
    triggers.triggered_at,
    coalesce(
        sightings.reason,
        case when sightings.trigger_event is not null and triggers.triggered_at is null then 'not_triggered' end
    ) as reason
from sightings
left join triggers
    on sightings.experiment_key = triggers.experiment_key and sightings.visitor_key = triggers.visitor_key
