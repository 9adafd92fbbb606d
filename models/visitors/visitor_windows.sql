-- One row per experiment, metric window and visitor. Every span includes its start and excludes its end.
{{ config(materialized='replaced_view') }}
{% set reach = ref('liftwell', 'data_reach') %}
{% set data_through = liftwell.time_in(reach, 'data_through', otherwise='1970-01-01') %}

with windows as (
    select
        visitors.experiment_key,
        slots.experiment,
        slots.window_key,
        slots.slot_key,
        visitors.visitor_key,
        visitors.unit_key,
        visitors.assigned_at,
        visitors.entered_at,
        slots.closed_windows_only,
        slots.delay_days,
        slots.lags_from,
        {{ liftwell.plus_days('visitors.assigned_at', '-slots.pre_period_days') }} as pre_period_opens_at,
        {{ liftwell.plus_days('visitors.entered_at', 'slots.window_start_days') }} as opens_at,
        {{ liftwell.plus_days('visitors.entered_at', 'slots.delay_days') }} as known_at,
        coalesce(
            {{ liftwell.plus_days(
                'visitors.entered_at', 'slots.window_start_days + slots.window_days + slots.delay_days'
            ) }},
            {{ liftwell.plus_days('slots.ends_at', 'slots.delay_days') }},
            timestamp '9999-01-01'
        ) as closes_at
    from {{ ref('liftwell', 'enrolled_visitors') }} as visitors
    inner join {{ ref('liftwell', 'slots') }} as slots
        on
            visitors.experiment_key = slots.experiment_key
            and visitors.period = slots.period
            and visitors.group_key = slots.group_key
)

select
    * except (closed_windows_only, delay_days, lags_from, known_at),
    closes_at <= least(lags_from, {{ data_through }}) as is_closed,
    case
        when closed_windows_only then closes_at <= least(lags_from, {{ data_through }})
        when lags_from is not null then opens_at < lags_from
        else delay_days = 0 or known_at < {{ data_through }}
    end as is_counted,
    -- The day on which the visitor joins the trend. Where none is wanted it never comes, and all days are one.
    {% if liftwell.plan('has_trend') %}
    {{ liftwell.local_date('case when closed_windows_only then closes_at - interval 1 microsecond else known_at end') }}
    {% else %}
    date '9999-01-01'
    {% endif %} as entry_date
from windows
