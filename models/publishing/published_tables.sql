-- One row per table to publish. It comes after every result and its tests, and says whether this run may publish.
{{ config(post_hook='{{ liftwell.mark_reduced() }}') }}

select
    tables.name,
    tables.relation,
    '{{ invocation_id }}' as build_id,
    reach.data_through as as_of,
    {{ liftwell.may_publish() | lower }} as may_publish
from (
    values
    {% for table in liftwell.plan('published') %}
    {# A host project's own `ref` may leave out the database, and publishing works from another one. #}
    {% set relation = ref('liftwell', table) %}
    ('{{ table }}', {{ liftwell.text(liftwell.sibling(table) if execute else relation) }}){{ ',' if not loop.last }}
    {% endfor %}
) as tables (name, relation)
left join {{ ref('liftwell', 'data_reach') }} as reach on true
