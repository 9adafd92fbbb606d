{#
    A table that is built again only when what it reads has changed. Its comment holds the fingerprint that it was
    built from. With the meta `by_date`, it reads one kind of dated feed, the rows of each `date` come from that day
    alone, and only the changed days are replaced.
#}
{% materialization by_inputs, adapter='duckdb' %}
    {% set changes = liftwell.changes_since(this) %}
    {% set target = liftwell.cleared('table') %}
    {% call statement('main') %}
        {{ liftwell.store_changes(target, sql, changes, config.get('meta', {}).by_date) or 'select 1' }}
    {% endcall %}
    {{ return(liftwell.committed(target)) }}
{% endmaterialization %}

{% materialization by_inputs, default %}
    {{ return(context['materialization_table_' ~ target.type]()) }}
{% endmaterialization %}

{#
    This model's inputs beside those that a table was built from: their `fingerprint`, whether the table
    `is_current`, and the `days` that differ. Those are none when none of its rows can be kept.
#}
{% macro changes_since(relation) %}
    {% set now = liftwell.fingerprint_of(model.unique_id) if liftwell.inputs_are_current() else none %}
    {% set before = liftwell.stamp_on(relation) if now else {} %}
    {% set days = set(now.days.items()).symmetric_difference(before.days.items()) | map('first') | unique | sort
        if now and before.code == now.code else none %}
    {{ return({'fingerprint': now, 'is_current': now == before, 'days': days}) }}
{% endmacro %}

{# The statements that bring a table up to date, if any. While they run, it has no fingerprint to be trusted by. #}
{% macro store_changes(target, sql, changes, by_date) -%}
    {%- if changes.is_current -%}
        {{ return('') }}
    {%- elif by_date and changes.days is not none -%}
        {%- set is_changed = 'date in ' ~ liftwell.dates(changes.days) -%}
        comment on table {{ target }} is null;
        delete from {{ target }} where {{ is_changed }};
        insert into {{ target }} by name select * from ({{ sql }}
        ) where {{ is_changed }};
    {%- else -%}
        create or replace table {{ target }} as ({{ sql }}
        );
    {%- endif %}
    {{ liftwell.stamp(target, changes.fingerprint) }}
{%- endmacro %}

{% macro stamp(relation, fingerprint) -%}
    {%- if fingerprint %}comment on table {{ relation }} is {{ liftwell.text(tojson(fingerprint)) }};{% endif -%}
{%- endmacro %}

{% macro stamp_on(relation) %}
    {% set query %}
        select max(comment) from duckdb_tables()
        where [database_name, schema_name, table_name] = [
            {{ liftwell.text(relation.database) }}, {{ liftwell.text(relation.schema) }}, {{ liftwell.text(relation.identifier) }}
        ]
    {% endset %}
    {% set found = not flags.FULL_REFRESH and fromjson(run_query(query)[0][0] or '{}') %}
    {{ return(found if found is mapping else {}) }}
{% endmacro %}
