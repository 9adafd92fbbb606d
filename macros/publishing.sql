{# The body of a published table: the columns that its YAML file describes, for declared experiments. #}
{% macro result_table(relation) -%}
    {%- set experiments = ref('liftwell', 'analysed_experiments') -%}
    {%- set columns = model.columns if execute else {} -%}
    select
        {%- for name, column in columns.items() %}
        cast({{ liftwell.identifier(name) }} as {{ column.data_type }}) as {{ liftwell.identifier(name) }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ relation }}
    {%- if 'experiment' in columns %}
    where experiment is null or experiment not in (select experiment from {{ experiments }} where not is_declared)
    {%- endif %}
{%- endmacro %}

{# What the results depend on, models or their tests, that this run does not cover. #}
{% macro unselected(resource_types) %}
    {% set needed, pending = {}, ['model.liftwell.published_tables'] %}
    {% for id in pending if id in graph.nodes and id not in needed %}
        {% do needed.update({id: true}) %}
        {% do pending.extend(graph.nodes[id].depends_on.nodes or []) %}
    {% endfor %}
    {% set selected = [] if invocation_args_dict.get('empty') or invocation_args_dict.get('sample') else selected_resources %}
    {% set selected = selected + liftwell.spark_step().get('built', []) %}
    {% set missing = [] %}
    {% for id, node in graph.nodes.items() if node.resource_type in resource_types and id not in selected %}
        {% set parents = node.depends_on.nodes or [] %}
        {% set is_test_of_needed = node.resource_type == 'test' and parents and not parents | reject('in', needed) | list %}
        {% if is_test_of_needed or (id in needed and node.config.materialized != 'ephemeral') %}
            {% do missing.append(node.name) %}
        {% endif %}
    {% endfor %}
    {{ return(missing) }}
{% endmacro %}

{# Only a whole `dbt build` publishes: anything less could mix two builds, or skip a test. #}
{% macro may_publish() %}
    {{ return(execute and flags.WHICH == 'build' and not liftwell.unselected(['model', 'test'])) }}
{% endmacro %}

{% macro say_if_not_published(results) %}
    {% if execute and flags.WHICH in ('build', 'run') %}
        {% set publisher = results | selectattr('node.unique_id', 'eq', 'model.liftwell.publish') | list %}
        {% if not liftwell.may_publish() or not publisher %}
            {{ log('Liftwell did not publish: only a whole `dbt build` does. The last results stay.', info=true) }}
        {% elif publisher[0].status != 'success' and 'The results were published' not in (publisher[0].message or '') %}
            {{ log('Liftwell did not publish, because a step failed. The last results stay.', info=true) }}
        {% endif %}
    {% endif %}
{% endmacro %}

{# Runs once everything that reads the stale experiments' rows has been built. #}
{% macro mark_reduced() %}
    {% if execute and not liftwell.spark_step() and not liftwell.unselected(['model']) %}
        update {{ liftwell.sibling('experiment_status') }} set is_reduced = true
    {% endif %}
{% endmacro %}
