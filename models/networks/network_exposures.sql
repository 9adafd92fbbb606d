-- One row per network experiment and id of a person who saw one variant of it.
{{ config(materialized='replaced_view') }}

with links as (
    select * from {{ ref('liftwell', 'person_links') }}
    where reason is null
),

people as (
    select
        experiments.position,
        coalesce(links.user_id, exposures.visitor_id) as person,
        min(exposures.variant) as variant
    from {{ ref('liftwell', 'exposures') }} as exposures
    inner join {{ ref('liftwell', 'network_experiments') }} as experiments
        on exposures.experiment = experiments.experiment
    left join links on exposures.visitor_id = links.anonymous_id
    where exposures.exposed_at >= experiments.starts_at and coalesce(exposures.exposed_at < experiments.ends_at, true)
    group by all
    having min(exposures.variant) = max(exposures.variant)
)

select
    *,
    person as visitor_id
from people
union all
select
    people.*,
    links.anonymous_id as visitor_id
from people
inner join links on people.person = links.user_id
