-- The visitor outcomes, winsorized where the metric has a `cap`. A ratio's two sides are scaled down together,
-- so an outsized visitor keeps their own ratio and only loses weight.
{{ config(materialized='replaced_view') }}
{% set capped = liftwell.metric_keys_with(['cap']) %}

with caps as (
    select distinct
        metric_caps.experiment_key,
        metric_caps.metric_key,
        metric_caps.cap_low,
        metric_caps.cap_high,
        metric_caps.cap_denominator,
        metrics.type = 'ratio' as is_ratio
    from {{ ref('liftwell', 'metric_caps') }} as metric_caps
    inner join {{ ref('liftwell', 'planned_metrics') }} as metrics using (experiment, metric)
),

clipped as (
    select
        outcomes.*,
        caps.is_ratio,
        {% for value, denominator in [('y', 'w'), ('x', 'z')] %}
        case
            -- An infinite or undefined total is a fault in the data, which a cap must not hide.
            when abs({{ value }}) >= cast('inf' as double) then {{ value }}
            when {{ value }} > caps.cap_high then caps.cap_high
            when {{ value }} < caps.cap_low then caps.cap_low
            else {{ value }}
        end as clipped_{{ value }},
        least(
            1, clipped_{{ value }} / nullif({{ value }}, 0), caps.cap_denominator / nullif(abs({{ denominator }}), 0)
        ) as scale_{{ value }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('liftwell', 'visitor_outcomes') }} as outcomes
    inner join caps using (experiment_key, metric_key)
    where outcomes.metric_key in {{ capped }}
)

select
    *,
    y as uncapped
from {{ ref('liftwell', 'visitor_outcomes') }}
where metric_key not in {{ capped }}

union all

select
    experiment_key,
    slot_key,
    arm_key,
    visitor_key,
    date,
    next_date,
    metric_key,
    has_denominator,
    case when is_ratio then y * scale_y else clipped_y end as y,
    case when is_ratio then w * scale_y else w end as w,
    case when is_ratio then x * scale_x else clipped_x end as x,
    case when is_ratio then z * scale_x else z end as z,
    y as uncapped
from clipped
