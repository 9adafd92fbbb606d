-- One row per table to publish. It comes after every result and its tests, and says whether this run may publish.
{{ config(post_hook='{{ liftwell.mark_reduced() }}') }}
{% set visitor_tables = ['visitor_exposures', 'visitor_conversions', 'visitor_segments', 'visitor_cells'] %}

select
    tables.name,
    tables.relation,
    '{{ invocation_id }}' as build_id,
    reach.data_through as as_of,
    {{ liftwell.may_publish() | lower }} as may_publish
from (
    values
    {% for table in liftwell.plan('published') + visitor_tables %}
    ('{{ table }}', {{ liftwell.text(ref('liftwell', table)) }}){{ ',' if not loop.last }}
    {% endfor %}
) as tables (name, relation)
left join {{ ref('liftwell', 'data_reach') }} as reach on true
