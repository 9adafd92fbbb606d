-- The visitor states, a metric at a time: the value y over the denominator w, and the same before exposure,
-- x over z. Each branch reads only its own columns, and a filter on metric_key drops the other branches.
-- One more branch, of no metric, is there to count the states.
{{ config(materialized='replaced_view') }}
{% set nothing = {'metric_key': liftwell.no_metric_key(), 'type': 'nothing', 'measures': []} %}
{% set now, before = liftwell.stored_totals(), liftwell.stored_totals('_before') %}

{% for metric in liftwell.plan('metrics') | selectattr('measures') | list + [nothing] %}
{% set value, denominator = metric.measures[0], metric.measures[1] %}
{% set y, w, x, z = {
    'conversion': [now[value] ~ ' > 0', 1, before[value] ~ ' > 0', 1],
    'count': [now[value], 1, before[value], 1],
    'sum': [now[value], 1, before[value], 1],
    'ratio': [now[value], now[denominator], before[value], before[denominator]],
    'first': [now[value], now[denominator] ~ ' > 0', 0, 1],
    'nothing': [0, 1, 0, 1],
}[metric.type] %}
select
    experiment_key,
    slot_key,
    arm_key,
    visitor_key,
    date,
    next_date,
    {{ metric.metric_key }} as metric_key,
    {{ metric.get('has_denominator', false) | lower }} as has_denominator,
    cast({{ y }} as double) as y,
    cast({{ w }} as double) as w,
    cast({{ x }} as double) as x,
    cast({{ z }} as double) as z
from {{ ref('liftwell', 'visitor_states') }}
{{ 'union all' if not loop.last }}
{% endfor %}
