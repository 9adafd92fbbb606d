{# The rows of one model in models/store_metrics/, after its name and whether lower is better.
   A blank row keeps a metric that selects nothing in the results, with a reason. #}
{% macro store_metric_rows(name) -%}
    {%- set nodes = graph.nodes.values() | selectattr('name', 'eq', name) | list if execute else [] -%}
    {%- set is_lower = nodes | selectattr('config.meta.lower_is_better', 'eq', true) | list | length > 0 -%}
    {%- set source = 'models/store_metrics/' ~ name ~ '.sql' -%}
    {%- set required = {'store_id': 'varchar', 'date': 'date', 'value': 'double'} -%}
    select {{ liftwell.text(name) }}, {{ is_lower }}, *
    from ({{ liftwell.checked_rows(liftwell.users_model(name), source, required, {'denominator': 'double'}) }}) as checked
    union all
    select {{ liftwell.text(name) }}, {{ is_lower }}, null, null, null, null
{%- endmacro %}

{# One of the lists in inferred_pilots as a published table, with a row per item. #}
{% macro pilot_table(list_column) -%}
    {%- set pilots = ref('liftwell', 'inferred_pilots') -%}
    {{ liftwell.result_table('(select pilot, unnest(' ~ list_column ~ ', recursive := true) from ' ~ pilots ~ ')') }}
{%- endmacro %}
