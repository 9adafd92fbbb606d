{#
    On DuckDB the largest `by_experiment` models run a piece at a time, so that time and memory grow only with
    the work. Their meta says how:

    in_batches    Once for each batch of stale experiments (see experiment_status).
    in_slices_of  Within a batch, once for each range of visitors. The named model is first sorted by visitor
                  into a temporary table, so a slice reads only its own rows, and each visitor's in one run.
#}
{% macro for_each_piece(status, meta) %}
    {% set batches = liftwell.batches(status) if meta.in_batches else [] %}
    {% for batch in batches or [none] %}
        {% set is_first_batch = loop.first %}
        {% if batch %}
            set variable liftwell_batch = {
                first_key: {{ batch[0] }}, last_key: {{ batch[1] }},
                reads_from: timestamp '{{ batch[2] }}', reads_to: timestamp '{{ batch[3] }}'
            };
        {% endif %}
        {% if meta.in_slices_of %}
            create temporary table sorted_by_visitor as
            select * from {{ liftwell.sibling(meta.in_slices_of) }} order by visitor_key;
            {% for first, last in (batch and liftwell.slices(batch[0], batch[1])) or [[0, 0]] %}
                set variable liftwell_slice = {first_key: {{ first }}, last_key: {{ last }}};
                {{ caller(is_first_batch and loop.first) }}
            {% endfor %}
            drop table sorted_by_visitor;
        {% else %}
            {{ caller(is_first_batch) }}
        {% endif %}
        {% if batch %}reset variable liftwell_batch;{% endif %}
    {% endfor %}
{% endmacro %}

{% macro batches(status) %}
    {{ return(run_query(
        'select min(experiment_key), max(experiment_key), min(reads_from)::string, max(reads_to)::string from '
        ~ status ~ ' where is_stale group by batch order by batch'
    )) }}
{% endmacro %}

{# Ranges of visitor keys that each hold about the same number of first exposures of the given experiments. #}
{% macro slices(first_experiment, last_experiment) %}
    {% set size = var('liftwell_slice_exposures', 600000) %}
    {% set ranges %}
        with blocks as (
            select
                min(visitor_key) as first_key,
                max(visitor_key) as last_key,
                sum(count(*)) over (order by first_key) // {{ size }} as slice
            from {{ liftwell.sibling('first_exposures') }}
            where experiment_key between {{ first_experiment }} and {{ last_experiment }}
            group by visitor_key // {{ size // 1000 + 1 }}
        )
        select min(first_key), max(last_key) from blocks group by slice order by slice
    {% endset %}
    {{ return(run_query(ranges)) }}
{% endmacro %}

{# A bound of the batch that is being reduced, or `otherwise` outside one. #}
{% macro of_batch(bound, otherwise) -%}
    {%- if target.type == 'duckdb' -%}
        coalesce(getvariable('liftwell_batch')['{{ bound }}'], {{ otherwise }})
    {%- else -%}
        {{ otherwise }}
    {%- endif -%}
{%- endmacro %}

{% macro is_in_slice() -%}
    {%- if target.type == 'duckdb' -%}
        visitor_key between getvariable('liftwell_slice').first_key and getvariable('liftwell_slice').last_key
    {%- else -%}
        true
    {%- endif -%}
{%- endmacro %}

{# The model that `in_slices_of` names. #}
{% macro sorted_by_visitor(relation) %}{{ 'sorted_by_visitor' if target.type == 'duckdb' else relation }}{% endmacro %}
