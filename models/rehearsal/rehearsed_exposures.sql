-- One row per pretend experiment and person who was seen during it. The variant is a hashed bucket.
{% set experiments = ref('liftwell', 'rehearsed_experiments') %}
{% set rehearsal = liftwell.plan('rehearsal') if execute else {} %}
{% set exposures = ref('liftwell', 'exposures') %}
{% set spans = run_query(
    'select experiment, starts_at::string, ends_at::string from ' ~ experiments ~ ' where has_history'
) if liftwell.is_built(experiments) else [] %}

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

-- One pass with a column per experiment costs half as much as a join to their overlapping spans.
people as (
    select
        coalesce(links.user_id, sightings.visitor_id) as visitor_id,
        cast([
            {%- for _, starts_at, ends_at in spans %}
            min(case when seen_at >= timestamp '{{ starts_at }}' and seen_at < timestamp '{{ ends_at }}' then seen_at end)
            {{- ',' if not loop.last }}
            {%- endfor %}
        ] as timestamp[]) as first_seen
    from sightings
    left join {{ ref('liftwell', 'person_links') }} as links
        on sightings.visitor_id = links.anonymous_id and links.reason is null
    where sightings.seen_at >= {{ liftwell.time_in(experiments, 'min(starts_at) filter (where has_history)') }}
    group by coalesce(links.user_id, sightings.visitor_id)
),

first_visits as (
    select
        visitor_id,
        cast(hash(visitor_id) % {{ rehearsal.buckets }} as string) as variant,
        unnest(cast({{ spans | map('first') | list }} as string[])) as experiment,
        unnest(first_seen) as exposed_at
    from people
)

select * from first_visits
where exposed_at is not null
