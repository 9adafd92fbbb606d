-- One row per experiment, window, visitor and day on which a total changed: each measure's total so far, and its
-- total before exposure. A row holds until next_date, and the one with none is the visitor's outcome.
-- So the daily trend needs no table of visitors by days, and no total is ever found by subtraction.
{{ config(materialized='by_experiment', meta={'in_batches': true, 'in_slices_of': 'keyed_rows'}) }}
{% set measures, totals = liftwell.plan('measures'), liftwell.total_columns() %}

with windows as (
    select * from {{ ref('liftwell', 'visitor_windows') }}
    where {{ liftwell.is_stale() }} and {{ liftwell.is_in_slice() }} and is_counted
),

metric_rows as (
    select
        *,
        {{ liftwell.local_date('event_at') }} as event_date
    from {{ liftwell.sorted_by_visitor(ref('liftwell', 'keyed_rows')) }}
    where {{ liftwell.is_in_slice() }}
),

-- The whole pre-period is one day, with no date.
dated as (
    select
        windows.slot_key,
        windows.visitor_key,
        case
            when metric_rows.event_at >= windows.opens_at then greatest(metric_rows.event_date, windows.entry_date)
        end as date,
        metric_rows.event_at
        {%- for measure in measures %},
        metric_rows.{{ measure.name }}
        {%- endfor %}
    from metric_rows
    inner join windows on metric_rows.visitor_key = windows.visitor_key
    where
        metric_rows.event_at >= windows.pre_period_opens_at
        and metric_rows.event_at < windows.closes_at
        and (metric_rows.event_at >= windows.opens_at or metric_rows.event_at < windows.assigned_at)
        {%- if liftwell.plan('metrics') | selectattr('is_built_in') | list %}
        and coalesce(metric_rows.only_in_experiment, windows.experiment) = windows.experiment
        {%- endif %}

    union all

    -- Everyone has a row for the day they enter, even with nothing to count.
    select
        slot_key,
        visitor_key,
        entry_date as date,
        null as event_at
        {%- for measure in measures %},
        null as {{ measure.name }}
        {%- endfor %}
    from windows
),

days as (
    select
        slot_key,
        visitor_key,
        date
        {%- for total in totals %},
        {{ liftwell.column_total(total) }} as {{ total.name }}
        {%- endfor %}
    from dated
    group by slot_key, visitor_key, date
),

running as (
    select
        slot_key,
        visitor_key,
        date,
        lead(date) over (partition by slot_key, visitor_key order by date) as next_date
        {%- for total in totals %},
        {{ liftwell.running_total(total, 'so_far') }} as {{ total.name }}
        {%- endfor %}
    from days
    where date is not null
    window so_far as (partition by slot_key, visitor_key order by date rows unbounded preceding)
),

pre_period as (
    select * from days
    where date is null
)

select
    slots.experiment_key,
    slots.arm_key,
    running.*
    {%- for total in totals %},
    coalesce(pre_period.{{ total.name }}, 0) as {{ total.name }}_before
    {%- endfor %}
from running
inner join {{ ref('liftwell', 'slots') }} as slots
    on running.slot_key = slots.slot_key and {{ liftwell.is_stale('slots.experiment_key') }}
left join pre_period on running.slot_key = pre_period.slot_key and running.visitor_key = pre_period.visitor_key
