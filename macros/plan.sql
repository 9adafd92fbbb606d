{# One part of the plan that the plugin made from the workspace's definitions. #}
{% macro plan(part) %}
    {% set content = env_var('LIFTWELL_PLAN_' ~ part | upper, '') %}
    {% if not content %}
        {{ exceptions.raise_compiler_error(
            'Liftwell needs a liftwell.yml beside dbt_project.yml, and its Python package installed beside dbt'
        ) }}
    {% endif %}
    {{ return(fromjson(content)) }}
{% endmacro %}

{# A part of the plan as a relation with the given columns: "name type, name type". #}
{% macro plan_rows(part, columns) -%}
    {%- set types = {} -%}
    {%- for column in columns.split(',') %}{% do types.update([column.split()]) %}{% endfor -%}
    {{ liftwell.json_rows(tojson(liftwell.plan(part)), types) }}
{%- endmacro %}

{# A model of the project that imports Liftwell, or `package.model`. It may share a name with one of ours. #}
{% macro users_model(name) %}
    {% set package, _, model = name.rpartition('.') %}
    {% set relation = ref(package or env_var('LIFTWELL_PROJECT', 'liftwell'), model) %}
    {# Its columns are read from the database. Only a compile may go on without them. #}
    {% if execute and (relation.is_cte or (flags.WHICH in ('build', 'run') and not liftwell.is_built(relation))) %}
        {{ exceptions.raise_compiler_error(
            'Liftwell reads the model ' ~ name ~ ', which must be built as a view or a table'
            ~ (", and is ephemeral. Give it materialized='view'" if relation.is_cte else '')
        ) }}
    {% endif %}
    {{ return(relation) }}
{% endmacro %}

{# The last of a chain of models that the workspace uses. Each is a model's name, or [feature, name]. #}
{% macro last_in_use(steps) %}
    {% set features = liftwell.plan('features') %}
    {% for step in steps | reverse if step is string or features[step[0]] %}
        {{ return(ref('liftwell', step if step is string else step[1])) }}
    {% endfor %}
{% endmacro %}

{# Whether a relation can be queried now. It cannot while parsing, or compiling before a first build. #}
{% macro is_built(relation) %}
    {{ return(execute and load_relation(relation) is not none) }}
{% endmacro %}
