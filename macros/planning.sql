{# The rows that `liftwell plan` or `liftwell validate` last saved for this table. A column they lack is null. #}
{% macro saved_planning_rows() -%}
    {%- set path = liftwell.plan('planning_tables').get(model.name) -%}
    (
        select
            {%- for name in model.columns if execute %}
            null as {{ liftwell.identifier(name) }}{{ ',' if not loop.last }}
            {%- endfor %}
        where false
        {%- if path %}
        union all by name
        select * from {{ liftwell.parquet_files([liftwell.glob_escaped(path)]) }}
        {%- endif %}
    ) as saved
{%- endmacro %}

{# Drops what a rehearsal built. #}
{% macro forget_rehearsal() %}
    {% for id in selected_resources if execute and id.startswith('model.liftwell.') and id != model.unique_id %}
        {% set node = graph.nodes[id] %}
        {% set relation = load_relation(liftwell.sibling(node.name)) %}
        {% if relation and node.fqn[1] != 'feeds' %}
            drop {{ relation.type }} if exists {{ relation }};
        {% endif %}
    {% endfor %}
{% endmacro %}
