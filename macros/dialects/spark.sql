{# The macros of dialect.sql on Spark, where times are instants in a session whose zone is UTC. #}

{# Spark would replace ${name} with a variable, even inside quotes. #}
{% macro spark__liftwell_text(value) -%}
    '{{ value | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\{') }}'
{%- endmacro %}

{% macro spark__liftwell_identifier(name) %}`{{ name | replace('`', '``') }}`{% endmacro %}

{% macro spark__liftwell_json_rows(content, columns) -%}
    (select inline(from_json({{ liftwell.text(content) }}, 'array<struct<
        {%- for name, type in columns.items() -%}
        {{ name }}: {{ type | replace('string[]', 'array<string>') }}{{ ', ' if not loop.last }}
        {%- endfor %}>>', map('mode', 'failfast'))))
{%- endmacro %}

{# One pattern that lists the files. Python escapes with brackets; Hadoop with backslashes, which it strips twice. #}
{% macro spark__liftwell_parquet_files(paths) -%}
    {%- set patterns, escape = [], '\\\\' * 3 -%}
    {%- for path in paths -%}
        {%- do patterns.append(modules.re.sub('\\[([*?[])\\]|([]{},\\\\])', escape ~ '\\1\\2', path.lstrip('/'))) -%}
    {%- endfor -%}
    parquet.{{ liftwell.identifier('file:/{' ~ patterns | join(',') ~ '}') }}
{%- endmacro %}

{% macro spark__liftwell_described(relation) %}
    {% set duckdb_names = {
        'string': 'VARCHAR', 'int': 'INTEGER', 'void': '"NULL"',
        'timestamp': 'TIMESTAMP WITH TIME ZONE', 'timestamp_ntz': 'TIMESTAMP',
    } %}
    {% set columns = [] %}
    {% for name, type, _ in run_query('describe query select * from ' ~ relation) %}
        {% do columns.append([name, duckdb_names.get(type, modules.re.sub('^ARRAY<(.*)>$', '\\1[]', type | upper))]) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# These three only tell a later build what it may reuse, and on Spark it reuses nothing. #}
{% macro spark__liftwell_checksum(columns) %}cast(count(*) as decimal(38, 0)){% endmacro %}

{% macro spark__liftwell_file_position() %}0{% endmacro %}

{% macro spark__liftwell_part_of_row(parts) %}'files'{% endmacro %}

{% macro spark__liftwell_first_key(time, key) %}min_by({{ key }}, struct({{ time }}, {{ key }})){% endmacro %}

{% macro spark__liftwell_any_row_number() %}row_number() over (order by 1){% endmacro %}

{% macro spark__liftwell_first_known(value) %}first_value({{ value }}) ignore nulls{% endmacro %}

{% macro spark__liftwell_trimmed(value) %}regexp_replace({{ value }}, r'^\p{Zs}+|\p{Zs}+\z', ''){% endmacro %}

{# Java writes 1.0E7, 1.0E-5 and Infinity for 10000000, 1e-05 and inf. #}
{% macro spark__liftwell_respelled(number) -%}
    case
        when {{ number }} rlike 'E(-4|[7-9]|1[0-5])$'
            then regexp_replace(cast(cast({{ number }} as decimal(38, 21)) as string), '[.]?0+$', '')
        when {{ number }} like '%E%'
            then regexp_replace({{ number }}, '([.]0)?E.*', 'e') || printf('%+03d', cast(substring_index({{ number }}, 'E', -1) as int))
        else lower(replace({{ number }}, 'Infinity', 'inf'))
    end
{%- endmacro %}

{% macro spark__liftwell_list_of(items) %}array({{ items }}){% endmacro %}

{% macro spark__liftwell_each(items) %}explode({{ items }}){% endmacro %}

{% macro spark__liftwell_ordered_list(value, order) -%}
    sort_array(collect_list(struct({{ order }}, {{ value }} as _item)))._item
{%- endmacro %}

{% macro spark__liftwell_joined(items, separator) %}array_join({{ items }}, '{{ separator }}'){% endmacro %}

{% macro spark__liftwell_json_texts(json) %}from_json({{ json }}, 'array<string>'){% endmacro %}

{% macro spark__liftwell_zoned_to_utc(time) %}cast({{ time }} as timestamp){% endmacro %}

{# Spark takes the earlier of a repeated time. The next day's offset gives the later. #}
{% macro spark__liftwell_clock_to_utc(time, zone) -%}
    {%- set later = '(to_utc_timestamp(' ~ time ~ ' + interval 24 hour, ' ~ zone ~ ') - interval 24 hour)' -%}
    if(from_utc_timestamp({{ later }}, {{ zone }}) = {{ time }}, {{ later }}, to_utc_timestamp({{ time }}, {{ zone }}))
{%- endmacro %}

{% macro spark__liftwell_utc_to_clock(time, zone) %}from_utc_timestamp({{ time }}, {{ zone }}){% endmacro %}

{% macro spark__liftwell_plus_days(time, days) -%}
    timestamp_micros(unix_micros({{ time }}) + cast(rint(({{ days }}) * 86400e6) as bigint))
{%- endmacro %}

{# Given its ends the wrong way round, sequence would count down. #}
{% macro spark__liftwell_dates_between(first, last) -%}
    explode(case when {{ first }} <= {{ last }} then sequence({{ first }}, {{ last }}) end)
{%- endmacro %}
