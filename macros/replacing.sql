{#
    `table` and `view` in one statement. DuckDB's `create or replace` is already atomic, and dbt's way, which
    builds aside, renames and drops, adds a second to a build of a hundred small models.
    Python models stay `table`: dbt takes no other default for them from dbt_project.yml.
#}
{% materialization replaced_table, adapter='duckdb' %}
    {% set target = liftwell.cleared('table') %}
    {% call statement('main') %}
        create or replace table {{ target }} as ({{ sql }}
        )
    {% endcall %}
    {{ return(liftwell.committed(target)) }}
{% endmaterialization %}

{% materialization replaced_view, adapter='duckdb' %}
    {% set target = liftwell.cleared('view') %}
    {% if config.get('contract').enforced %}{% do get_assert_columns_equivalent(sql) %}{% endif %}
    {% call statement('main') %}
        create or replace view {{ target }} as ({{ sql }}
        )
    {% endcall %}
    {{ return(liftwell.committed(target)) }}
{% endmaterialization %}

{% materialization replaced_table, adapter='spark' %}{{ return(materialization_table_spark()) }}{% endmaterialization %}

{% materialization replaced_view, adapter='spark' %}{{ return(materialization_view_spark()) }}{% endmaterialization %}

{# This model's relation, with anything of another type out of its way. #}
{% macro cleared(type) %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.type != type %}{% do adapter.drop_relation(existing) %}{% endif %}
    {{ return(this.incorporate(type=type)) }}
{% endmacro %}

{% macro committed(target) %}
    {% if post_hooks %}{% do run_hooks(post_hooks) %}{% endif %}
    {% if config.get('persist_docs') %}{% do persist_docs(target, model) %}{% endif %}
    {% do adapter.commit() %}
    {{ return({'relations': [target]}) }}
{% endmacro %}
