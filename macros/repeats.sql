{# Finding repeated events without reading old files: a hash of each event's key is kept, by day, in a table of its own. #}

{# The visitor and the name are part of the key, since two feeds may number their events alike. #}
{% macro event_key() %}event_id, visitor_id, event_name{% endmacro %}

{#
    The hashes of the delivered events, brought up to date. They are no model of their own, because whether
    a feed has ids is known only once its files are read, and a workspace without any is to pay nothing.
#}
{% macro event_keys(delivered) %}
    {% set table = this.replace_path(identifier=this.identifier ~ '__keys') %}
    {% set changes = liftwell.changes_since(table) %}
    {% set hashes %}
        select {{ liftwell.local_date('event_at') }} as date, hash({{ liftwell.event_key() }}) as key_hash
        from {{ liftwell.events_on(changes.days, delivered) }} as delivered
        where event_id <> ''
    {% endset %}
    {% if not changes.fingerprint %}{{ return('(' ~ hashes ~ ')') }}{% endif %}
    {% set statements = liftwell.store_changes(table, hashes, changes, by_date=true) %}
    {% if statements %}{% do run_query(statements) %}{% endif %}
    {{ return(table) }}
{% endmacro %}

{#
    The hashes that occur more than once. With `days`, only those that occur on one of them.
    They pass through a list, or DuckDB would take them for many, and hold all the events in memory to join them.
#}
{% macro repeated_hashes(keys, days=none) -%}
    select {{ liftwell.each('hashes') }} as key_hash
    from (
        select array_agg(key_hash) as hashes
        from (
            select key_hash
            from {{ keys }} as event_keys
            {%- if days is not none %}
            where key_hash in (select key_hash from {{ keys }} where date in {{ liftwell.dates(days) }})
            {%- endif %}
            group by key_hash
            having count(*) > 1
        ) as found
    ) as listed
{%- endmacro %}

{# The days that hold a delivery of an event which is repeated and occurs on one of the given days. #}
{% macro days_of_repeats(keys, days) %}
    {% if not days %}{{ return(days) }}{% endif %}
    {{ return(run_query(
        'select distinct date::string from ' ~ keys ~ ' where key_hash in (' ~ liftwell.repeated_hashes(keys, days) ~ ')'
    ).columns[0].values()) }}
{% endmacro %}
