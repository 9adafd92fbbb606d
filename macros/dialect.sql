{# What SQL engines spell differently. #}

{% macro text(value) -%}
    '{{ value | string | replace("'", "''") }}'
{%- endmacro %}

{% macro identifier(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}

{% macro json_rows(content, columns) -%}
    {%- set structure = {} -%}
    {%- for column in columns.split(',') -%}
        {%- do structure.update({column.split()[0]: column.split()[1]}) -%}
    {%- endfor -%}
    (select unnest(from_json({{ liftwell.text(content) }}, '{{ tojson([structure]) }}'), max_depth := 2))
{%- endmacro %}

{% macro parquet_files(paths) -%}
    read_parquet(
        [{% for path in paths %}{{ liftwell.text(path) }}{{ ', ' if not loop.last }}{% endfor %}],
        hive_partitioning = false
    )
{%- endmacro %}

{# Adds up to the same number for the same rows, in any order. #}
{% macro checksum(columns) -%}
    cast(sum(hash(hash({{ columns | join(', ') }}))) as decimal(38, 0))
{%- endmacro %}

{# Sorts by a time, then by a positive integer. One wide number compares faster than a pair. #}
{% macro time_then_key(time, key) -%}
    (cast(epoch_us({{ time }}) as hugeint) * 4294967296 + {{ key }})
{%- endmacro %}

{# Times are naive UTC throughout, so no result depends on the session's time zone. #}
{% macro zoned_to_utc(time) -%}
    make_timestamp(epoch_us({{ time }}))
{%- endmacro %}

{% macro local_to_utc(time) -%}
    {%- set zone = liftwell.plan('timezone') -%}
    {%- set naive = 'cast(' ~ time ~ ' as timestamp)' -%}
    {{ naive if zone == 'UTC' else liftwell.zoned_to_utc('timezone(' ~ liftwell.text(zone) ~ ', ' ~ naive ~ ')') }}
{%- endmacro %}

{% macro local_date(time) -%}
    {%- set zone = liftwell.plan('timezone') -%}
    {%- if zone == 'UTC' -%}
        cast({{ time }} as date)
    {%- else -%}
        cast(timezone({{ liftwell.text(zone) }}, make_timestamptz(epoch_us({{ time }}))) as date)
    {%- endif -%}
{%- endmacro %}

{# The last day of a span that ends just before `time`. #}
{% macro date_before(time) -%}
    {{ liftwell.local_date('(' ~ time ~ ' - interval 1 microsecond)') }}
{%- endmacro %}

{# A day is exactly 24 hours here. #}
{% macro plus_days(time, days) -%}
    make_timestamp(epoch_us({{ time }}) + cast(({{ days }}) * 86400e6 as bigint))
{%- endmacro %}

{% macro dates_between(first, last) -%}
    cast(unnest(generate_series({{ first }}, {{ last }}, interval 1 day)) as date)
{%- endmacro %}
