{# What SQL engines spell differently. Each macro has one version in dialects/ per engine, with the same result. #}

{% macro text(value) %}{{ adapter.dispatch('text', 'liftwell')(value | string) }}{% endmacro %}

{% macro identifier(name) %}{{ adapter.dispatch('identifier', 'liftwell')(name) }}{% endmacro %}

{# A JSON list of objects as a relation with the given columns: {name: type}. #}
{% macro json_rows(content, columns) %}{{ adapter.dispatch('json_rows', 'liftwell')(content, columns) }}{% endmacro %}

{# The paths are escaped as by glob_escaped, or Python's glob.escape. #}
{% macro parquet_files(paths) %}{{ adapter.dispatch('parquet_files', 'liftwell')(paths) }}{% endmacro %}

{% macro glob_escaped(path) %}{{ modules.re.sub('([*?[])', '[\\1]', path) }}{% endmacro %}

{# A relation's columns as [name, type], with the types under DuckDB's names. #}
{% macro described(relation) %}{{ return(adapter.dispatch('described', 'liftwell')(relation)) }}{% endmacro %}

{# Adds up to the same number for the same rows, in any order. #}
{% macro checksum(columns) %}{{ adapter.dispatch('checksum', 'liftwell')(columns) }}{% endmacro %}

{# Which of the paths given to parquet_files a row came from, counting from 0. #}
{% macro file_position() %}{{ adapter.dispatch('file_position', 'liftwell')() }}{% endmacro %}

{# The part at the position that is in the column _origin. #}
{% macro part_of_row(parts) %}{{ adapter.dispatch('part_of_row', 'liftwell')(parts) }}{% endmacro %}

{# An aggregate: the key, a positive integer, at the earliest time. The lowest key breaks a tie. #}
{% macro first_key(time, key) %}{{ adapter.dispatch('first_key', 'liftwell')(time, key) }}{% endmacro %}

{# Numbers the rows from 1, in whichever order is cheapest. #}
{% macro any_row_number() %}{{ adapter.dispatch('any_row_number', 'liftwell')() }}{% endmacro %}

{# The first value in a window that is not null. #}
{% macro first_known(value) %}{{ adapter.dispatch('first_known', 'liftwell')(value) }}{% endmacro %}

{# Text without the spaces around it, of any width. #}
{% macro trimmed(value) %}{{ adapter.dispatch('trimmed', 'liftwell')(value) }}{% endmacro %}

{# A number that was cast to text, spelled as DuckDB spells it. #}
{% macro respelled(number) %}{{ adapter.dispatch('respelled', 'liftwell')(number) }}{% endmacro %}


{# Lists #}

{% macro list_of(items) %}{{ adapter.dispatch('list_of', 'liftwell')(items | join(', ')) }}{% endmacro %}

{# In a select list: one row per item. #}
{% macro each(items) %}{{ adapter.dispatch('each', 'liftwell')(items) }}{% endmacro %}

{# An aggregate: the values, in the ascending order of the given expressions. #}
{% macro ordered_list(value, order) %}{{ adapter.dispatch('ordered_list', 'liftwell')(value, order) }}{% endmacro %}

{% macro joined(items, separator) %}{{ adapter.dispatch('joined', 'liftwell')(items, separator) }}{% endmacro %}

{% macro json_texts(json) %}{{ adapter.dispatch('json_texts', 'liftwell')(json) }}{% endmacro %}


{# Times #}

{% macro zoned_to_utc(time) %}{{ adapter.dispatch('zoned_to_utc', 'liftwell')(time) }}{% endmacro %}

{# A time that the clocks show twice is the later one. #}
{% macro clock_to_utc(time, zone) %}{{ adapter.dispatch('clock_to_utc', 'liftwell')(time, zone) }}{% endmacro %}

{% macro utc_to_clock(time, zone) %}{{ adapter.dispatch('utc_to_clock', 'liftwell')(time, zone) }}{% endmacro %}

{# A day is exactly 24 hours here. #}
{% macro plus_days(time, days) %}{{ adapter.dispatch('plus_days', 'liftwell')(time, days) }}{% endmacro %}

{# In a select list: one row per date, both ends included. #}
{% macro dates_between(first, last) %}{{ adapter.dispatch('dates_between', 'liftwell')(first, last) }}{% endmacro %}
