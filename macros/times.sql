{# Times are UTC throughout, and dates are the workspace's. No result depends on the host's time zone. #}

{% macro local_to_utc(time) -%}
    {%- set zone = liftwell.plan('timezone') -%}
    {%- set naive = 'cast(' ~ time ~ ' as timestamp)' -%}
    {{ naive if zone == 'UTC' else liftwell.clock_to_utc(naive, liftwell.text(zone)) }}
{%- endmacro %}

{% macro local_date(time) -%}
    {%- set zone = liftwell.plan('timezone') -%}
    cast({{ time if zone == 'UTC' else liftwell.utc_to_clock(time, liftwell.text(zone)) }} as date)
{%- endmacro %}

{# The last day of a span that ends just before `time`. #}
{% macro date_before(time) -%}
    {{ liftwell.local_date('(' ~ time ~ ' - interval 1 microsecond)') }}
{%- endmacro %}

{# Weeks are counted from a Monday. #}
{% macro is_weekend(time) -%}
    cast({{ liftwell.local_date(time) }} - date '1900-01-01' as int) % 7 >= 5
{%- endmacro %}
