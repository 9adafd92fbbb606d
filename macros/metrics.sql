{# The columns that a metric's model must have: {name: type}. #}
{% macro metric_columns(metric) %}
    {% set required = {'visitor_id': 'varchar', 'event_at': 'timestamp'} %}
    {% for number in metric.numbers %}{% do required.update({number: 'double'}) %}{% endfor %}
    {% if metric.type == 'category' %}{% do required.update({'value': 'varchar'}) %}{% endif %}
    {% if metric.is_built_in %}{% do required.update({'experiment': 'varchar'}) %}{% endif %}
    {{ return(required) }}
{% endmacro %}

{# A metric's rows, with its columns checked against its type. #}
{% macro metric_input(metric) -%}
    {%- set relation = ref('liftwell', metric.metric) if metric.is_built_in else liftwell.users_model(metric.metric) -%}
    {{ liftwell.checked_rows(relation, metric.path, liftwell.metric_columns(metric)) }}
{%- endmacro %}

{# An audience's rows. Without `eligible_at`, a visitor has always belonged; where it is null, not yet. #}
{% macro audience_input(audience) -%}
    {%- set relation = liftwell.users_model(audience) -%}
    {{ liftwell.checked_rows(
        relation, 'models/audiences/' ~ audience ~ '.sql', {'visitor_id': 'varchar'}, {'eligible_at': 'timestamp'}
    ) }}
    {%- if liftwell.is_built(relation) and 'eligible_at' in liftwell.columns_of(relation) %}
    where eligible_at is not null
    {%- endif %}
{%- endmacro %}

{# The distinct values of one key over a part of the plan. #}
{% macro planned(part, key) %}
    {{ return(liftwell.plan(part) | map(attribute=key) | select | unique | sort | list) }}
{% endmacro %}

{# The keys of the metrics that have any of the options. #}
{% macro metric_keys_with(options) -%}
    {%- set names = [] -%}
    {%- for role in liftwell.plan('roles') -%}
        {%- for option in options if role[option] %}{% do names.append(role.metric) %}{% endfor -%}
    {%- endfor -%}
    {{ liftwell.metric_keys(names) }}
{%- endmacro %}

{# The keys of the metrics that some experiment has as primary. #}
{% macro primary_metric_keys() -%}
    {{ liftwell.metric_keys(liftwell.plan('roles') | selectattr('role', 'eq', 'primary') | map(attribute='metric') | list) }}
{%- endmacro %}

{# The keys of the named metrics, as a list for `in`. #}
{% macro metric_keys(names) -%}
    (-1{% for metric in liftwell.plan('metrics') if metric.metric in names %}, {{ metric.metric_key }}{% endfor %})
{%- endmacro %}

{# The key of the outcome that every state has, whatever the metrics. #}
{% macro no_metric_key() %}{{ return(-2) }}{% endmacro %}

{# How long before exposure CUPED looks. #}
{% macro pre_period_days() %}{{ return(14) }}{% endmacro %}

{# The pairs of y, w, x and z that have a covariance. #}
{% macro moment_pairs() %}{{ return(['yy', 'yw', 'yx', 'yz', 'ww', 'wx', 'wz', 'xx', 'xz', 'zz']) }}{% endmacro %}
