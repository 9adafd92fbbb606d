{#
    dbt names a package's models by the package's own macros. Under a host project's rule they could land in its
    schema, and replace a table of the same name there.
#}

{# `liftwell plan` and `liftwell validate` run the models apart, sharing only the feeds. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ target.schema }}_liftwell{{ '_rehearsal' if env_var('LIFTWELL_REHEARSAL', '') and node.fqn[1] != 'feeds' }}
{%- endmacro %}

{% macro generate_alias_name(custom_alias_name, node) %}{{ custom_alias_name or node.name }}{% endmacro %}
