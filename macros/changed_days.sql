{# Filters that leave the files of unchanged days unread. #}

{# Days as a list for `in`. It starts with one that no usable row has, so it is never empty. #}
{% macro dates(days) -%}
    (date 'infinity'{% for day in days %}, date '{{ day }}'{% endfor %})
{%- endmacro %}

{#
    The events on the given days or, with none, all of them. Each run of days is one scan between two literals,
    since DuckDB skips files by a plain range, but not always by an `or` of several.
#}
{% macro events_on(days, events) -%}
    {%- if days is none %}{{ return(events) }}{% endif -%}
    {%- set query %}
        with days as (
            select
                day in {{ liftwell.dates(days) }} as is_wanted,
                count(*) filter (where not is_wanted) over (order by day) as run,
                lag(max(last_at) + interval 1 microsecond, 1, '-infinity') over (order by day) as first_at,
                max(last_at) as last_at
            from {{ liftwell.sibling('feed_days') }}
            where kind = 'events' and fault is null
            group by day
        )

        select min(first_at)::string, max(last_at)::string from days where is_wanted group by run order by run
    {%- endset -%}
    {%- set runs = run_query(query) if days else [] -%}
    (
        select * from {{ events }} as events where false
        {%- for first_at, last_at in (runs if runs | length <= 12 else [[runs[0][0], runs[-1][1]]]) %}
        union all
        select * from {{ events }} as events
        where
            event_at between timestamp '{{ first_at }}' and timestamp '{{ last_at }}'
            and {{ liftwell.local_date('event_at') }} in {{ liftwell.dates(days) }}
        {%- endfor %}
    )
{%- endmacro %}

{# The time of a kind's last row before a day. #}
{% macro last_time_before(kind, day) -%}
    {{ liftwell.time_in(
        liftwell.sibling('feed_days'),
        "max(last_at) filter (where kind = '" ~ kind ~ "' and fault is null and day < " ~ day ~ ')',
        otherwise='-infinity'
    ) }}
{%- endmacro %}

{# False for exposures from before the first day on which a stale experiment has any. #}
{% macro may_be_of_stale_experiment(exposed_at) -%}
    {%- set status = execute and liftwell.sibling('experiment_status') -%}
    {%- if target.type != 'duckdb' or liftwell.plan('features').rehearsal or not liftwell.is_built(status) -%}
        {{ return('true') }}
    {%- endif -%}
    {%- set first_day %}(
        select coalesce(min(day), date 'infinity')
        from {{ liftwell.sibling('feed_days') }}
        where experiment in (select experiment from {{ status }} where is_stale)
    ){% endset -%}
    {{ exposed_at }} >= {{ liftwell.last_time_before('exposures', first_day) }} + interval 1 microsecond
{%- endmacro %}
