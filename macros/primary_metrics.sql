{# The keys of the metrics that some experiment has as primary, as a list for `in`. #}
{% macro primary_metric_keys() -%}
    {%- set names = liftwell.plan('roles') | selectattr('role', 'eq', 'primary') | map(attribute='metric') | list -%}
    (-1{% for metric in liftwell.plan('metrics') if metric.metric in names %}, {{ metric.metric_key }}{% endfor %})
{%- endmacro %}
