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

{# A column as the wanted type, under the name `ours`. A conversion that could change its meaning is refused. #}
{% macro converted(column, wanted, source, naive_is_local=false, ours=none) %}
    {% set name, type = liftwell.identifier(column[0]), column[1] %}
    {% set fits, advice = {
        'varchar': (
            not modules.re.match('FLOAT|DOUBLE|DECIMAL.*,\\s*[1-9]|STRUCT|MAP|.*\\]$', type),
            'text or a whole number'
        ),
        'timestamp': (type.startswith('TIMESTAMP') or type == 'DATE', 'a timestamp or a date'),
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
    {% elif type == 'DATE' and ours in ('event_at', 'eligible_at') %}
        {# At midnight, an order would come before the exposure that led to it. #}
        {{ return('(' ~ liftwell.local_to_utc(name ~ ' + 1') ~ ' - interval 1 microsecond)') }}
    {% elif wanted == 'timestamp' and (naive_is_local or type == 'DATE') %}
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
            {{ liftwell.converted(liftwell.require_column(columns, name, source), type, source, ours=name) }}
        {%- endif %} as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
    from {{ relation }}
{%- endmacro %}

{# As in liftwell/feeds/names.py, which names the columns of files. #}
{% macro snake_case(name) %}
    {% set words = modules.re.sub('(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])', '_', name) %}
    {{ return(modules.re.sub('[\\W_]+', '_', words).strip('_') | lower) }}
{% endmacro %}

{# A model's columns under Liftwell's names. One that passes through also keeps the name that the model gave it. #}
{% macro mapped_columns(feed, relation) %}
    {% set theirs, by_letters, ours = liftwell.columns_of(relation), {}, {} %}
    {% set contract = liftwell.plan('contracts')[feed.kinds[0]] %}
    {% set reserved = dict(contract.required, **contract.optional) %}
    {% for name, column in theirs.items() %}
        {% do by_letters.setdefault(modules.re.sub('[\\W_]+', '', name), []).append(column) %}
    {% endfor %}
    {% for name in dict(reserved, **feed.columns) %}
        {% set wanted = feed.columns.get(name, name) | lower %}
        {% set found = [theirs[wanted]] if wanted in theirs else by_letters.get(modules.re.sub('[\\W_]+', '', wanted), []) %}
        {% if found | length == 1 %}
            {% do ours.update({name: found[0]}) %}
        {% elif found or name in contract.required or name in feed.columns %}
            {% do liftwell.require_column(theirs, wanted, 'liftwell.yml: the model ' ~ feed.model) %}
        {% endif %}
    {% endfor %}
    {% set passed = theirs.values() | reject('in', ours.values() | list) | list %}
    {% for column in passed if column[0] | lower not in reserved %}
        {% do ours.setdefault(column[0] | lower, column) %}
    {% endfor %}
    {% for column in passed if liftwell.snake_case(column[0]) not in reserved %}
        {% do ours.setdefault(liftwell.snake_case(column[0]) or 'column', column) %}
    {% endfor %}
    {{ return(ours) }}
{% endmacro %}

{#
    Stops the build when all the times of a metric, or of an event, are midnight: they are dates that were cast.
    The summaries by day show it without another scan. Fewer than ten rows could be chance.
#}
{% macro refuse_dates_as_midnights() %}
    {% set feed_days, model_days = ref('liftwell', 'feed_days'), ref('liftwell', 'model_days') %}
    {% set query %}
        select feed, name
        from (
            select feed, event_name as name, last_at, row_count
            from {{ feed_days }}
            where kind = 'events' and fault is null
            union all
            select null, model, last_at, row_count
            from {{ model_days }}
            where is_metric and experiment is null and fault is null
        ) as days
        group by all
        having
            sum(row_count) >= 10
            and bool_and(last_at in (date_trunc('day', last_at), {{ liftwell.local_to_utc(liftwell.local_date('last_at')) }}))
        order by feed, name
    {% endset %}
    {% set midnights = run_query(query) if liftwell.is_built(feed_days) and liftwell.is_built(model_days) else [] %}
    {% for feed, name in midnights %}
        {% set of_feed = none if feed is none else liftwell.plan('feeds')[feed | int] %}
        {% set source = 'liftwell.yml: the feed ' ~ of_feed.name ~ ", event '" ~ name ~ "'" if of_feed
            else 'models/metrics/' ~ name ~ '.sql' %}
        {% set advice = 'Put these events in files of their own, where midnight' if of_feed and not of_feed.model
            else 'If that is the true time, add `interval 1 microsecond`. If only the date is known, write '
                ~ '`cast(event_at as date)`, which' %}
        {{ exceptions.raise_compiler_error(
            source ~ ': every event_at is at midnight, so what followed an exposure on the same day would count '
            ~ 'as before it. ' ~ advice ~ " is read as the day's last moment."
        ) }}
    {% endfor %}
{% endmacro %}
