{# A table that is built again only when the graph has changed. It gains the column graph_version. #}
{% materialization by_graph, default %}
    {% set target, existing = liftwell.cleared('table'), load_cached_relation(this) %}
    {% set version = run_query('select graph_version from ' ~ liftwell.sibling('graph_version'))[0][0] %}
    {% set is_current = existing and not flags.FULL_REFRESH and run_query(
        'select count(*) from (select * from ' ~ target ~ ' limit 1) as stored where graph_version = ' ~ liftwell.text(version)
    )[0][0] %}
    {% call statement('main') %}
        {% if is_current %}
            select 1
        {% else %}
            create or replace table {{ target }} as
            select *, {{ liftwell.text(version) }} as graph_version from ({{ sql }}
            ) as built
        {% endif %}
    {% endcall %}
    {{ return(liftwell.committed(target)) }}
{% endmaterialization %}
