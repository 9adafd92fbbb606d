-- The rows of every metric, with a column per measure. Metrics that only filter the events share one scan.
{{ config(materialized='replaced_view') }}
{% set metrics, measures = liftwell.plan('metrics'), liftwell.plan('measures') %}

{% for metric in metrics if metric.shares_scan %}
    {# Its model is never scanned, but it is still checked, and still comes first in the DAG. #}
    {% do liftwell.metric_input(metric) %}
{% endfor %}

{% for metric in [none] + metrics | rejectattr('shares_scan') | selectattr('measures') | list %}
{% set own = measures | selectattr('model', 'eq', metric.metric if metric else none) | list %}
{% set event_names = own | map(attribute='event_names') | sum(start=[]) | unique | list %}
select
    visitor_id,
    event_at,
    {{ 'experiment' if metric.is_built_in else 'cast(null as string)' }} as only_in_experiment
    {%- for measure in measures %},
    {% if measure not in own -%}
        cast(null as {{ 'boolean' if measure.aggregate == 'count' else 'double' }})
    {%- elif measure.aggregate == 'count' -%}
        case when ({{ measure.condition }}) and ({{ measure.expression }}) is not null then true end
    {%- else -%}
        case when {{ measure.condition }} then cast({{ measure.expression }} as double) end
    {%- endif %} as {{ measure.name }}
    {%- endfor %}
from {{ '(' ~ liftwell.metric_input(metric) ~ ')' if metric else ref('liftwell', 'events') }}
where
    false
    {%- if event_names %}
    -- One list is tested far sooner than a condition for each measure.
    or event_name in (
        {%- for name in event_names %}
        {{ liftwell.text(name) }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
    {%- endif %}
    {%- for condition in own | rejectattr('event_names') | map(attribute='condition') | unique %}
    or ({{ condition }})
    {%- endfor %}
{{ 'union all' if not loop.last }}
{% endfor %}
