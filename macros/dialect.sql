{#
    What SQL engines spell differently. Each macro has one version in dialects/ per engine, with the same result.
    dbt prefers the importing project's macro of the same name, so the dispatched names have a prefix.
#}

{% macro text(value) %}{{ adapter.dispatch('liftwell_text', 'liftwell')(value | string) }}{% endmacro %}

{% macro identifier(name) %}{{ adapter.dispatch('liftwell_identifier', 'liftwell')(name) }}{% endmacro %}

{# A JSON list of objects as a relation with the given columns: {name: type}. #}
{% macro json_rows(content, columns) -%}
    {{ adapter.dispatch('liftwell_json_rows', 'liftwell')(content, columns) }}
{%- endmacro %}

{# The paths are escaped as by glob_escaped, or Python's glob.escape. #}
{% macro parquet_files(paths) %}{{ adapter.dispatch('liftwell_parquet_files', 'liftwell')(paths) }}{% endmacro %}

{% macro glob_escaped(path) %}{{ modules.re.sub('([*?[])', '[\\1]', path) }}{% endmacro %}

{# A relation's columns as [name, type], with the types under DuckDB's names. #}
{% macro described(relation) %}{{ return(adapter.dispatch('liftwell_described', 'liftwell')(relation)) }}{% endmacro %}

{# Adds up to the same number for the same rows, in any order. #}
{% macro checksum(columns) %}{{ adapter.dispatch('liftwell_checksum', 'liftwell')(columns) }}{% endmacro %}

{# Which of the paths given to parquet_files a row came from, counting from 0. #}
{% macro file_position() %}{{ adapter.dispatch('liftwell_file_position', 'liftwell')() }}{% endmacro %}

{# The part at the position that is in the column _origin. #}
{% macro part_of_row(parts) %}{{ adapter.dispatch('liftwell_part_of_row', 'liftwell')(parts) }}{% endmacro %}

{# An aggregate: the key, a positive integer, at the earliest time. The lowest key breaks a tie. #}
{% macro first_key(time, key) %}{{ adapter.dispatch('liftwell_first_key', 'liftwell')(time, key) }}{% endmacro %}

{# Numbers the rows from 1, in whichever order is cheapest. #}
{% macro any_row_number() %}{{ adapter.dispatch('liftwell_any_row_number', 'liftwell')() }}{% endmacro %}

{# The first value in a window that is not null. #}
{% macro first_known(value) %}{{ adapter.dispatch('liftwell_first_known', 'liftwell')(value) }}{% endmacro %}

{# Text without the spaces around it, of any width. #}
{% macro trimmed(value) %}{{ adapter.dispatch('liftwell_trimmed', 'liftwell')(value) }}{% endmacro %}

{# A number that was cast to text, spelled as DuckDB spells it. #}
{% macro respelled(number) %}{{ adapter.dispatch('liftwell_respelled', 'liftwell')(number) }}{% endmacro %}


{# Lists #}

{% macro list_of(items) %}{{ adapter.dispatch('liftwell_list_of', 'liftwell')(items | join(', ')) }}{% endmacro %}

{# In a select list: one row per item. #}
{% macro each(items) %}{{ adapter.dispatch('liftwell_each', 'liftwell')(items) }}{% endmacro %}

{# An aggregate: the values, in the ascending order of the given expressions. #}
{% macro ordered_list(value, order) -%}
    {{ adapter.dispatch('liftwell_ordered_list', 'liftwell')(value, order) }}
{%- endmacro %}

{% macro joined(items, separator) -%}
    {{ adapter.dispatch('liftwell_joined', 'liftwell')(items, separator) }}
{%- endmacro %}

{% macro json_texts(json) %}{{ adapter.dispatch('liftwell_json_texts', 'liftwell')(json) }}{% endmacro %}


{# Times #}

{% macro zoned_to_utc(time) %}{{ adapter.dispatch('liftwell_zoned_to_utc', 'liftwell')(time) }}{% endmacro %}

{# A time that the clocks show twice is the later one. #}
{% macro clock_to_utc(time, zone) -%}
    {{ adapter.dispatch('liftwell_clock_to_utc', 'liftwell')(time, zone) }}
{%- endmacro %}

{% macro utc_to_clock(time, zone) -%}
    {{ adapter.dispatch('liftwell_utc_to_clock', 'liftwell')(time, zone) }}
{%- endmacro %}

{# A day is exactly 24 hours here. #}
{% macro plus_days(time, days) %}{{ adapter.dispatch('liftwell_plus_days', 'liftwell')(time, days) }}{% endmacro %}

{# The adapter's own datediff, which dispatch would pass over for a host project's. #}
{% macro seconds_between(first, last) %}{{ dbt[target.type ~ '__datediff'](first, last, 'second') }}{% endmacro %}

{# In a select list: one row per date, both ends included. #}
{% macro dates_between(first, last) -%}
    {{ adapter.dispatch('liftwell_dates_between', 'liftwell')(first, last) }}
{%- endmacro %}
