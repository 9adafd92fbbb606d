{#
    The columns of visitor_states. Two counts share one, in its low and high 32 bits: their sums add up apart,
    and sorting, adding and storing cost by the column.
#}
{% macro total_columns() %}
    {% set measures, columns = liftwell.plan('measures'), [] %}
    {% set pairs = measures | selectattr('aggregate', 'eq', 'count') | batch(2) | list %}
    {% for held in pairs + measures | rejectattr('aggregate', 'eq', 'count') | batch(1) | list %}
        {% set name = held | map(attribute='name') | join('_') %}
        {% do columns.append({'name': name, 'aggregate': held[0].aggregate, 'measures': held}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# Each measure's name -> how to read it from its column, or from the column that ends with `suffix`. #}
{% macro stored_totals(suffix='') %}
    {% set totals = {} %}
    {% for column in liftwell.total_columns() %}
        {% set halves = ['(%s & 4294967295)', '(%s >> 32)'] if column.measures | length == 2 else ['%s'] %}
        {% for measure, half in zip(column.measures, halves) %}
            {% do totals.update({measure.name: half % (column.name ~ suffix)}) %}
        {% endfor %}
    {% endfor %}
    {{ return(totals) }}
{% endmacro %}

{# An aggregate of metric rows, for one of total_columns. #}
{% macro column_total(column) -%}
    {{ liftwell.measure_total(column.measures[0]) }}
    {%- for measure in column.measures[1:] %} + {{ liftwell.measure_total(measure) }} * 4294967296{% endfor -%}
{%- endmacro %}

{% macro measure_total(measure) -%}
    {%- if measure.aggregate == 'count' -%}
        count({{ measure.name }})
    {%- elif measure.aggregate == 'sum' -%}
        coalesce(sum({{ measure.name }}), 0)
    {%- else -%}
        min_by({{ measure.name }}, (event_at, {{ measure.name }})) filter (where {{ measure.name }} is not null)
    {%- endif -%}
{%- endmacro %}

{% macro running_total(column, window) -%}
    {%- if column.aggregate == 'first' -%}
        coalesce({{ liftwell.first_known(column.name) }} over {{ window }}, 0)
    {%- else -%}
        cast(sum({{ column.name }}) over {{ window }} as {{ 'bigint' if column.aggregate == 'count' else 'double' }})
    {%- endif -%}
{%- endmacro %}
