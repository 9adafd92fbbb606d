-- Everything that can inform a trial's score, with the time at which it became known.
{{ config(materialized='replaced_view') }}
{% set block = liftwell.plan('expected_revenue') %}
{% set revenue_event = liftwell.text(block.revenue_event) %}
{% set refund_event = liftwell.text(block.refund_event) if block.refund_event else 'null' %}

with events as (
    select
        visitor_id,
        event_at,
        event_name,
        case when isfinite(value) then value end as value
    from {{ ref('liftwell', 'events') }}
)

select
    visitor_id,
    event_at,
    'revenue' as signal,
    case when event_name = {{ refund_event }} then -abs(value) else value end as value
from events
where event_name in ({{ revenue_event }}, {{ refund_event }})

union all

select
    visitor_id,
    event_at,
    'event:' || event_name as signal,
    value
from events
where event_name not in ({{ revenue_event }}, {{ liftwell.text(block.start_event) }})

{% for feature in liftwell.plan('trial_features') %}
{% set path = 'models/trial_features/' ~ feature ~ '.sql' %}
union all

select
    visitor_id,
    coalesce(
        event_at, error({{ liftwell.text(path ~ ': event_at is null. Say when each value became known') }})
    ) as event_at,
    {{ liftwell.text('feature:' ~ feature) }} as signal,
    case
        when not isfinite(value) then error({{ liftwell.text(path ~ ': a value is NaN or infinite') }})
        else value
    end as value
from (
    {{ liftwell.checked_rows(
        liftwell.users_model(feature), path, {'visitor_id': 'varchar', 'event_at': 'timestamp'}, {'value': 'double'}
    ) }}
) as feature_rows
{% endfor %}
