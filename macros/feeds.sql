{# Reading feeds. An input is one of the user's models, or the staged files that share a layout. #}

{# The columns without which a row is left out, and the time that `as_of` applies to. #}
{% macro feed_keys(kind) %}
    {{ return({
        'events': {'ids': ['visitor_id'], 'time': 'event_at'},
        'exposures': {'ids': ['visitor_id', 'experiment'], 'time': 'exposed_at'},
        'identities': {'ids': ['anonymous_id', 'user_id'], 'time': 'linked_at', 'may_be_undated': true},
        'edges': {'ids': ['visitor_id', 'friend_id'], 'time': 'linked_at', 'may_be_undated': true},
        'history': {'ids': ['experiment', 'variant', 'metric'], 'time': 'ended_at'},
        'store_sales': {'ids': ['store_id'], 'time': 'date'},
        'stores': {'ids': ['store_id']},
    }[kind]) }}
{% endmacro %}

{# Why a row cannot be used, or null. #}
{% macro row_fault(keys) -%}
    case
        {%- for id in keys.ids %}
        when {{ id }} is null or {{ id }} = '' then 'missing_{{ id }}'
        {%- endfor %}
        {%- if keys.time and not keys.may_be_undated %}
        when {{ keys.time }} is null then 'missing_time'
        {%- endif %}
    end
{%- endmacro %}

{% macro feed_inputs(kind=none, file_filter='true') %}
    {% set inputs, files = [], ref('liftwell', 'feed_files') %}
    {% for feed in liftwell.plan('feeds') if feed.model and kind in (none, feed.kinds[0]) %}
        {% set relation = liftwell.users_model(feed.model) %}
        {% if liftwell.is_built(relation) %}
            {% do inputs.append(dict(feed, kind=feed.kinds[0], relation=relation, columns=liftwell.mapped_columns(feed, relation))) %}
        {% endif %}
    {% endfor %}
    {% if liftwell.is_built(files) %}
        {% set layouts %}
            select
                feed, name, kind, columns,
                {# DuckDB sizes a scan by its first file, and plans joins badly when it guesses too low. #}
                cast(to_json({{ liftwell.ordered_list('parquet', '-row_count, part') }}) as string) as paths,
                cast(to_json({{ liftwell.ordered_list('part', '-row_count, part') }}) as string) as parts
            from {{ files }}
            where {{ file_filter }} and {{ 'kind = ' ~ liftwell.text(kind) if kind else 'true' }}
            group by all
            order by feed, kind, columns
        {% endset %}
        {% for feed, name, kind, columns, paths, parts in run_query(layouts) %}
            {% do inputs.append({
                'feed': feed | int, 'name': name, 'kind': kind, 'columns': fromjson(columns),
                'relation': liftwell.parquet_files(fromjson(paths)), 'parts': fromjson(parts),
            }) %}
        {% endfor %}
    {% endif %}
    {{ return(inputs) }}
{% endmacro %}

{# One input with its kind's columns, typed, and then the `passed` ones. Absent columns are null. #}
{% macro conformed(input, passed, marker) -%}
    {%- set contract = liftwell.plan('contracts')[input.kind] -%}
    {%- set types = dict(contract.required, **contract.optional) -%}
    select
        {%- for name, type in types.items() %}
        {% if name in input.columns -%}
            {{ liftwell.converted(input.columns[name], type, 'liftwell.yml: the feed ' ~ input.name, input.model, name) }}
        {%- else -%}
            cast(null as {{ type | replace('varchar', 'string') }})
        {%- endif %} as {{ name }},
        {%- endfor %}
        {%- for name in passed if name not in types %}
        {{ liftwell.identifier(input.columns[name][0]) if name in input.columns else 'null' }} as {{ liftwell.identifier(name) }},
        {%- endfor %}
        {{ marker }} as _origin
    from {{ input.relation }}
{%- endmacro %}

{% macro column_names(inputs) %}
    {{ return(inputs | map(attribute='columns') | map('list') | sum(start=[]) | unique | sort | list) }}
{% endmacro %}

{#
    The usable rows of every feed of a kind, dated before a column of feed_reach.
    `_origin` is the feed's position or, with `by_file`, differs between any two files.
#}
{% macro feed_rows(kind, before='as_of', by_file=false) -%}
    {%- set keys, reach = liftwell.feed_keys(kind), ref('liftwell', 'feed_reach') -%}
    {%- set nothing = {'feed': 0, 'kind': kind, 'columns': {}, 'relation': '(select 1 as one) as nothing'} -%}
    {%- set inputs = liftwell.feed_inputs(kind) or [nothing] -%}
    {%- set passed = liftwell.column_names(inputs) -%}
    select *
    from (
        {%- for input in inputs %}
        {%- set file = '[' ~ loop.index ~ ', ' ~ (liftwell.file_position() if input.parts else 0) ~ ']' %}
        {{ liftwell.conformed(input, passed, file if by_file else input.feed) }}
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    ) as delivered
    where {% for id in keys.ids %}{{ id }} <> ''{{ ' and ' if not loop.last }}{% endfor %}
    {%- if keys.time %}
        and (
            {{ liftwell.local_to_utc('date') if keys.time == 'date' else keys.time }} < {{ liftwell.time_in(reach, before) }}
            {{- ' or ' ~ keys.time ~ ' is null' if keys.may_be_undated }}
        )
    {%- endif %}
{%- endmacro %}

{# A timestamp from a one-row table, as a literal: files outside the range are then never opened. #}
{% macro time_in(relation, expression, otherwise='9999-01-01') -%}
    {%- set found = liftwell.is_built(relation) and run_query(
        'select cast(' ~ expression ~ ' as string) from ' ~ relation
    ).columns[0].values() -%}
    timestamp '{{ found[0] if found and found[0] else otherwise }}'
{%- endmacro %}

{#
    The rows of `days` (source, day, row_count, ...) that come before the source's strays. Strays follow
    more than a week of silence and are together under a twentieth of an ordinary day's rows.
#}
{% macro without_strays(days) -%}
    select * from (
        select
            *,
            min(case when day > day_before + 7 and rows_from_here * 20 <= daily_rows then day end)
                over (partition by source) as first_stray_day
        from (
            select
                *,
                lag(day) over (partition by source order by day) as day_before,
                sum(row_count) over (partition by source order by day desc) as rows_from_here,
                avg(row_count) over (partition by source) as daily_rows
            from {{ days }}
        ) as gaps
    ) as marked
    where first_stray_day is null or day < first_stray_day
{%- endmacro %}

{# Tells apart the two halves of the day that `as_of` falls in, when that is not at midnight. #}
{% macro is_past_as_of(time) -%}
    {%- set as_of = liftwell.plan('as_of') -%}
    {{ time ~ " >= timestamp '" ~ as_of ~ "'" if as_of else 'false' }}
{%- endmacro %}
