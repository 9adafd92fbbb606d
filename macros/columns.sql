{# Checking and converting the columns of a relation that the user supplies. #}

{# Lower-case name -> [name as written, type]. #}
{% macro columns_of(relation) %}
    {% set columns = {} %}
    {% for name, type in liftwell.described(relation) %}
        {% do columns.update({name | lower: [name, type]}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{% macro require_column(columns, name, source) %}
    {% if name | lower not in columns %}
        {% set nearest = target.type == 'duckdb' and run_query(
            'select max_by(name, jaro_winkler_similarity(name, ' ~ liftwell.text(name | lower) ~ ')) from unnest('
            ~ liftwell.text(tojson(columns | list)) ~ '::json::varchar[]) as names (name)'
        )[0][0] %}
        {% set hint = "The nearest is '" ~ nearest ~ "', of: " if nearest else 'The columns are: ' %}
        {{ exceptions.raise_compiler_error(
            source ~ ": there is no column '" ~ name ~ "'. " ~ hint ~ columns | join(', ')
        ) }}
    {% endif %}
    {{ return(columns[name | lower]) }}
{% endmacro %}

{% macro is_number(type) %}
    {{ return(modules.re.fullmatch('U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\([\\d, ]+\\)', type) is not none) }}
{% endmacro %}

{# A column as the wanted type. A conversion that could change its meaning is refused. #}
{% macro converted(column, wanted, source, naive_is_local=false) %}
    {% set name, type = liftwell.identifier(column[0]), column[1] %}
    {% set fits, advice = {
        'varchar': (
            not modules.re.match('FLOAT|DOUBLE|DECIMAL.*,\\s*[1-9]|STRUCT|MAP|.*\\]$', type),
            'text or a whole number'
        ),
        'timestamp': (type.startswith('TIMESTAMP'), 'a timestamp'),
        'date': (type in ('DATE', 'TIMESTAMP'), 'a date'),
        'double': (liftwell.is_number(type) or type == 'BOOLEAN', 'a number'),
        'boolean': (type == 'BOOLEAN', 'true or false'),
    }[wanted] %}
    {% if not fits and type != '"NULL"' %}
        {{ exceptions.raise_compiler_error(
            source ~ ": the column '" ~ column[0] ~ "' is " ~ type ~ ' and must be ' ~ advice
        ) }}
    {% elif wanted == 'timestamp' and type in ('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ_NS') %}
        {{ return(liftwell.zoned_to_utc(name)) }}
    {% elif wanted == 'timestamp' and naive_is_local %}
        {{ return(liftwell.local_to_utc(name)) }}
    {% endif %}
    {{ return('cast(' ~ name ~ ' as ' ~ wanted | replace('varchar', 'string') ~ ')') }}
{% endmacro %}

{# The rows of one of the user's models, with exactly the wanted columns: {name: type}. #}
{% macro checked_rows(relation, source, required, optional={}) -%}
    {%- set columns = liftwell.columns_of(relation) if liftwell.is_built(relation) else none -%}
    select
    {%- for name, type in dict(required, **optional).items() %}
        {% if columns is none or (name in optional and name not in columns) -%}
            cast(null as {{ type | replace('varchar', 'string') }})
        {%- else -%}
            {{ liftwell.converted(liftwell.require_column(columns, name, source), type, source) }}
        {%- endif %} as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
    from {{ relation }}
{%- endmacro %}

{# A model's columns under Liftwell's names. #}
{% macro mapped_columns(feed, relation) %}
    {% set theirs, ours = liftwell.columns_of(relation), {} %}
    {% set source = 'liftwell.yml: the model ' ~ feed.model %}
    {% for name, column in theirs.items() if name not in feed.columns.values() | map('lower') %}
        {% do ours.update({name: column}) %}
    {% endfor %}
    {% for name in feed.columns | list + liftwell.plan('contracts')[feed.kinds[0]].required | list %}
        {% do ours.update({name: liftwell.require_column(theirs, feed.columns.get(name, name), source)}) %}
    {% endfor %}
    {{ return(ours) }}
{% endmacro %}
