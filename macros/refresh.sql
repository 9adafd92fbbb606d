{#
    A table that keeps the rows of unchanged experiments between builds. Its query returns the rows of
    the stale ones (see experiment_status), and has the column experiment_key or, failing that, experiment.
#}
{% materialization by_experiment, adapter='duckdb' %}
    {% set existing, status = load_cached_relation(this), liftwell.sibling('experiment_status') %}
    {% set target = liftwell.cleared('table') %}
    {% set keeps_rows = existing and existing.is_table and liftwell.last_fresh_key(status) %}
    {% call statement('main') %}
        {% if keeps_rows %}
            {% set key = 'experiment_key' if 'experiment_key' in liftwell.columns_of(target) else 'experiment' %}
            delete from {{ target }} where {{ key }} not in (select {{ key }} from {{ status }} where not is_stale);
        {% endif %}
        {% if not keeps_rows or liftwell.has_stale(status) %}
            {% call(is_first) liftwell.for_each_piece(status, config.get('meta', {})) %}
                {% if is_first and not keeps_rows %}
                    create or replace table {{ target }} as
                {% else %}
                    insert into {{ target }} by name
                {% endif %}
                ({{ sql }}
                );
            {% endcall %}
        {% endif %}
    {% endcall %}
    {{ return(liftwell.committed(target)) }}
{% endmaterialization %}

{# On Spark every experiment is stale in every build. #}
{% materialization by_experiment, adapter='spark' %}{{ return(materialization_table_spark()) }}{% endmaterialization %}

{# A table that only gains rows. dbt's `incremental` obeys a host project's settings, and `full_refresh` would empty it. #}
{% materialization appended, adapter='duckdb' %}
    {% set target = liftwell.cleared('table') %}
    {% call statement('main') %}
        {% if liftwell.has_last_version() %}insert into {{ target }}{% else %}create or replace table {{ target }} as{% endif %}
        ({{ sql }}
        )
    {% endcall %}
    {{ return(liftwell.committed(target)) }}
{% endmaterialization %}

{% macro relation_of(id) %}
    {% set node = graph.nodes[id] %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias)) }}
{% endmacro %}

{# One of the package's relations, without an edge in the DAG. #}
{% macro sibling(name) %}{{ return(liftwell.relation_of('model.liftwell.' ~ name)) }}{% endmacro %}

{# Whether this model's last version is there to be built upon. #}
{% macro has_last_version() %}
    {{ return(target.type == 'duckdb' and not flags.FULL_REFRESH and liftwell.is_built(this)) }}
{% endmacro %}

{# The highest key of an unchanged experiment, or 0 when there is none. #}
{% macro last_fresh_key(status) %}
    {% set key = liftwell.is_built(status) and run_query(
        'select max(experiment_key) from ' ~ status ~ ' where not is_stale'
    )[0][0] %}
    {{ return((key or 0) | int) }}
{% endmacro %}

{% macro has_stale(status) %}{{ return(run_query('select 1 from ' ~ status ~ ' where is_stale') | length > 0) }}{% endmacro %}

{# Stale experiments hold the highest keys. As a literal, the bound skips the others' stored rows unread. #}
{% macro is_stale(experiment_key='experiment_key') -%}
    {%- set last_fresh = liftwell.last_fresh_key(ref('liftwell', 'experiment_status')) -%}
    {{ experiment_key }} between {{ liftwell.of_batch('first_key', last_fresh + 1) }}
    and {{ liftwell.of_batch('last_key', 2147483647) }}
{%- endmacro %}

{% macro stored_models() %}
    {% set kept = graph.nodes.values() | selectattr('config.materialized', 'eq', 'by_experiment') %}
    {{ return(kept | map(attribute='unique_id') | list + ['model.liftwell.visitor_keys', 'model.liftwell.reduced_links']) }}
{% endmacro %}

{# The stored experiments in which someone has gained or lost an identity link. #}
{% macro relinked_experiments(links) -%}
    select visitors.experiment_key
    from (
        select unnest([anonymous_id, user_id]) as visitor_id
        from (
            select anonymous_id, user_id from {{ links }} where reason is null
            union all
            select anonymous_id, user_id from {{ liftwell.sibling('reduced_links') }}
        ) as now_and_before
        group by anonymous_id, user_id
        having count(*) = 1
    ) as relinked
    inner join {{ liftwell.sibling('visitor_keys') }} as ids using (visitor_id)
    inner join {{ liftwell.sibling('first_exposures') }} as visitors using (visitor_key)
{%- endmacro %}

{# Whether this model's last version, and everything stored with it, can be built upon. #}
{% macro can_reuse() %}
    {% if not liftwell.has_last_version() %}{{ return(false) }}{% endif %}
    {% for id in liftwell.stored_models() %}
        {% if not liftwell.is_built(liftwell.sibling(graph.nodes[id].name)) %}{{ return(false) }}{% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}

{# A run of only some models can leave stored rows that match no fingerprint, so the next build starts afresh. #}
{% macro distrust_partial_run() %}
    {% if execute and target.type == 'duckdb' and flags.WHICH in ('build', 'run') and liftwell.unselected(['model']) %}
        {% set status = liftwell.sibling('experiment_status') %}
        {% if liftwell.stored_models() | select('in', selected_resources) | list and liftwell.is_built(status) %}
            update {{ status }} set is_reduced = false
        {% endif %}
    {% endif %}
{% endmacro %}
