{#
    `table` and `view` in one statement. DuckDB's `create or replace` is already atomic, and dbt's way, which
    builds aside, renames and drops, adds a second to a build of a hundred small models.
    Python models stay `table`: dbt takes no other default for them from dbt_project.yml.
#}
{% materialization replaced_table, adapter='duckdb' %}{{ return(liftwell.replace('table', sql)) }}{% endmaterialization %}

{% materialization replaced_view, adapter='duckdb' %}{{ return(liftwell.replace('view', sql)) }}{% endmaterialization %}

{% materialization replaced_table, adapter='spark' %}{{ return(materialization_table_spark()) }}{% endmaterialization %}

{% materialization replaced_view, adapter='spark' %}{{ return(materialization_view_spark()) }}{% endmaterialization %}

{% macro replace(type, sql) %}
    {% set target = liftwell.cleared(type) %}
    {% if config.get('contract').enforced %}{% do get_assert_columns_equivalent(sql) %}{% endif %}
    {% set has_more_statements = true if post_hooks or config.get('persist_docs') else false %}
    {% call statement('main', auto_begin=has_more_statements) %}
        create or replace {{ type }} {{ target }} as ({{ sql }}
        )
    {% endcall %}
    {{ return(liftwell.committed(target) if has_more_statements else {'relations': [target]}) }}
{% endmacro %}

{# This model's relation, with anything of another type out of its way. #}
{% macro cleared(type) %}
    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.type != type %}{% do run_query('drop ' ~ existing.type ~ ' ' ~ existing) %}{% endif %}
    {{ return(this.incorporate(type=type)) }}
{% endmacro %}

{% macro committed(target) %}
    {% if post_hooks %}{% do run_hooks(post_hooks) %}{% endif %}
    {% if config.get('persist_docs') %}{% do persist_docs(target, model) %}{% endif %}
    {% do adapter.commit() %}
    {{ return({'relations': [target]}) }}
{% endmacro %}

{#
    A host project's pre-hook would open a transaction that cannot see what a Python model then writes. This takes the
    place of dbt's macro in the package's models alone, and the materializations here run no pre-hook either.
#}
{% macro run_hooks(hooks, inside_transaction=true) %}
    {% if hooks is not sameas pre_hooks %}{% do dbt.run_hooks(hooks, inside_transaction) %}{% endif %}
{% endmacro %}
