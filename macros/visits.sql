{#
    The rows under the id of their person, and with a visit. Where the feed names none, one starts after half an
    hour of silence. Each row lasts from the column `start` to the column `end`.
#}
{% macro in_visits(rows, start, end) -%}
with links as (
    select * from {{ ref('liftwell', 'person_links') }}
    where reason is null
),

stitched as (
    select
        unstitched.*,
        coalesce(links.user_id, unstitched.visitor_id) as _person_id,
        nullif(unstitched.visit_id, '') as _named_visit
    from {{ rows }} as unstitched
    left join links on unstitched.visitor_id = links.anonymous_id
),

{% set visit = 'partition by _person_id, _named_visit order by ' ~ start -%}
gaps as (
    select
        *,
        {% if start == end -%}
        lag({{ end }}) over ({{ visit }})
        {%- else -%}
        max({{ end }}) over ({{ visit }} rows between unbounded preceding and 1 preceding)
        {%- endif %} as _previous_at
    from stitched
),

starts as (
    select
        *,
        max(case when _previous_at is null or {{ start }} > _previous_at + interval 30 minute then {{ start }} end)
            over ({{ visit }}) as _resumed_at
    from gaps
)

select
    * except (visitor_id, visit_id, _person_id, _named_visit, _previous_at, _resumed_at),
    _person_id as visitor_id,
    coalesce(_named_visit, concat(_person_id, ' ', cast(_resumed_at as string))) as visit_id
from starts
{%- endmacro %}
