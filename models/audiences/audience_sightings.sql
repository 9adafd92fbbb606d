-- The sightings, leaving out people who had not joined their experiment's audience by their first exposure.
{{ config(materialized='replaced_view') }}

with members as (
    select
        '' as audience,
        '' as visitor_id,
        cast(null as timestamp) as eligible_at
    {% for audience in liftwell.planned('experiments', 'audience') %}
    union all
    select
        {{ liftwell.text(audience) }} as audience,
        visitor_id,
        coalesce(eligible_at, timestamp '1970-01-01') as eligible_at
    from ({{ liftwell.audience_input(audience) }}) as audience_input
    {% endfor %}
),

eligible as (
    select
        members.audience,
        id_keys.visitor_key,
        min(members.eligible_at) as eligible_at
    from members
    inner join {{ ref('liftwell', 'id_keys') }} as id_keys on members.visitor_id = id_keys.visitor_id
    group by all
)

select
    sightings.* except (reason),
    coalesce(
        sightings.reason,
        case
            when eligible.eligible_at <= sightings.first_exposed_at then null
            when experiments.audience is not null then 'not_in_audience'
        end
    ) as reason
from {{ ref('liftwell', 'sightings') }} as sightings
inner join {{ ref('liftwell', 'keyed_experiments') }} as experiments
    on sightings.experiment_key = experiments.experiment_key
left join eligible on experiments.audience = eligible.audience and sightings.visitor_key = eligible.visitor_key
