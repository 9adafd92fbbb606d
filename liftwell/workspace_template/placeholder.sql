{# dbt is slower to look up macros in a project that has none. Delete this once you have your own. #}
{% macro placeholder() %}{% endmacro %}
