-- One row per person ever exposed. Large tables carry the number, which is exact and never changes.
{{ config(materialized='table' if target.type == 'spark' else 'appended') }}

with people as (
    select distinct coalesce(links.user_id, exposures.visitor_id) as visitor_id
    from {{ ref('liftwell', 'exposure_rows') }} as exposures
    left join {{ ref('liftwell', 'reduced_links') }} as links on exposures.visitor_id = links.anonymous_id
),

known as (
    {% if liftwell.has_last_version() %}
    select * from {{ this }}
    {% else %}
    select
        '' as visitor_id,
        0 as visitor_key
    {% endif %}
)

select
    people.visitor_id,
    cast(
        (select coalesce(max(taken.visitor_key), 0) from known as taken) + {{ liftwell.any_row_number() }} as int
    ) as visitor_key
from people
anti join known on people.visitor_id = known.visitor_id
