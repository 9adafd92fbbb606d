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
