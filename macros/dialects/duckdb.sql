{# The macros of dialect.sql on DuckDB, where times are naive. #}

{% macro duckdb__liftwell_text(value) %}'{{ value | replace("'", "''") }}'{% endmacro %}

{% macro duckdb__liftwell_identifier(name) %}"{{ name | replace('"', '""') }}"{% endmacro %}

{% macro duckdb__liftwell_json_rows(content, columns) -%}
    (select unnest(from_json({{ liftwell.text(content) }}, '{{ tojson([columns]) }}'), max_depth := 2))
{%- endmacro %}

{% macro duckdb__liftwell_parquet_files(paths) -%}
    read_parquet(
        [{% for path in paths %}{{ liftwell.duckdb__liftwell_text(path) }}{{ ', ' if not loop.last }}{% endfor %}],
        hive_partitioning = false
    )
{%- endmacro %}

{% macro duckdb__liftwell_described(relation) %}
    {{ return(run_query('select column_name, column_type from (describe select * from ' ~ relation ~ ')')) }}
{% endmacro %}

{% macro duckdb__liftwell_checksum(columns) -%}
    cast(sum(hash(hash({{ columns | join(', ') }}))) as decimal(38, 0))
{%- endmacro %}

{% macro duckdb__liftwell_file_position() %}file_index{% endmacro %}

{% macro duckdb__liftwell_part_of_row(parts) %}{{ parts }}[cast(_origin as int) + 1]{% endmacro %}

{# One wide number compares faster than a pair. #}
{% macro duckdb__liftwell_first_key(time, key) -%}
    cast(min(cast(epoch_us({{ time }}) as hugeint) * 4294967296 + {{ key }}) & 4294967295 as int)
{%- endmacro %}

{% macro duckdb__liftwell_any_row_number() %}row_number() over (){% endmacro %}

{% macro duckdb__liftwell_first_known(value) %}first_value({{ value }} ignore nulls){% endmacro %}

{% macro duckdb__liftwell_trimmed(value) %}trim({{ value }}){% endmacro %}

{% macro duckdb__liftwell_respelled(number) %}{{ number }}{% endmacro %}

{% macro duckdb__liftwell_list_of(items) %}[{{ items }}]{% endmacro %}

{% macro duckdb__liftwell_each(items) %}unnest({{ items }}){% endmacro %}

{% macro duckdb__liftwell_ordered_list(value, order) %}array_agg({{ value }} order by {{ order }}){% endmacro %}

{% macro duckdb__liftwell_joined(items, separator) %}array_to_string({{ items }}, '{{ separator }}'){% endmacro %}

{% macro duckdb__liftwell_json_texts(json) %}from_json({{ json }}, '["varchar"]'){% endmacro %}

{% macro duckdb__liftwell_zoned_to_utc(time) %}make_timestamp(epoch_us(cast({{ time }} as timestamptz))){% endmacro %}

{% macro duckdb__liftwell_clock_to_utc(time, zone) -%}
    make_timestamp(epoch_us(timezone({{ zone }}, {{ time }})))
{%- endmacro %}

{% macro duckdb__liftwell_utc_to_clock(time, zone) -%}
    timezone({{ zone }}, make_timestamptz(epoch_us({{ time }})))
{%- endmacro %}

{% macro duckdb__liftwell_plus_days(time, days) -%}
    make_timestamp(epoch_us({{ time }}) + cast(({{ days }}) * 86400e6 as bigint))
{%- endmacro %}

{% macro duckdb__liftwell_dates_between(first, last) -%}
    cast(unnest(generate_series({{ first }}, {{ last }}, interval 1 day)) as date)
{%- endmacro %}
