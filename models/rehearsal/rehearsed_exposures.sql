-- One row per pretend experiment and person who was seen during it. The variant is a hashed bucket.
{% set experiments = ref('liftwell', 'rehearsed_experiments') %}
{% set rehearsal = liftwell.plan('rehearsal') if execute else {} %}
{% set exposures = ref('liftwell', 'exposures') %}

with sightings as (
    select
        visitor_id,
        event_at as seen_at
    from {{ ref('liftwell', 'events') }}
    {% if rehearsal.event %}
    where event_name = {{ liftwell.text(rehearsal.event) }}
    {% else %}
    union all
    select
        visitor_id,
        exposed_at as seen_at
    from {{ exposures }}
    {% endif %}
),

visits as (
    select
        visitor_id,
        min(seen_at) as seen_at
    from sightings
    where seen_at >= {{ liftwell.time_in(experiments, 'min(starts_at) filter (where has_history)') }}
    group by visitor_id, {{ liftwell.local_date('seen_at') }}
),

first_visits as (
    select
        experiments.experiment,
        coalesce(links.user_id, visits.visitor_id) as visitor_id,
        min(visits.seen_at) as exposed_at
    from visits
    left join {{ ref('liftwell', 'person_links') }} as links
        on visits.visitor_id = links.anonymous_id and links.reason is null
    inner join {{ experiments }} as experiments
        on visits.seen_at >= experiments.starts_at and visits.seen_at < experiments.ends_at
    where experiments.has_history
    group by all
)

select
    *,
    cast(hash(visitor_id) % {{ rehearsal.buckets }} as string) as variant
from first_visits
