{# What the results depend on, models or their tests, that this run does not cover. #}
{% macro unselected(resource_types) %}
    {% set needed = liftwell.read_by('model.liftwell.published_tables') %}
    {% set selected = [] if invocation_args_dict.get('empty') else selected_resources %}
    {% set selected = selected + liftwell.spark_step().get('built', []) %}
    {% set missing = [] %}
    {% for id, node in graph.nodes.items() if node.resource_type in resource_types and id not in selected %}
        {% set parents = node.depends_on.nodes or [] %}
        {% set is_test_of_needed = node.resource_type == 'test' and parents and not parents | reject('in', needed) | list %}
        {% if is_test_of_needed or (id in needed and node.config.materialized != 'ephemeral') %}
            {% do missing.append(node.name) %}
        {% endif %}
    {% endfor %}
    {{ return(missing) }}
{% endmacro %}

{# A revenue model or a network's clusters, made from a sample, would be stored for good. #}
{% macro refuse_samples() %}
    {% if execute and invocation_args_dict.get('sample') %}
        {% for id in selected_resources if id.startswith('model.liftwell.') %}
            {{ exceptions.raise_compiler_error("Liftwell's models cannot run with --sample. Add: --exclude package:liftwell") }}
        {% endfor %}
    {% endif %}
{% endmacro %}

{# These settings change what `/` and `order by` mean, in Python's sessions too. #}
{% macro refuse_other_semantics() %}
    {% if execute and target.type == 'duckdb' and 'model.liftwell.' in selected_resources | join(' ') %}
        {% for (name,) in run_query(
            "select name from duckdb_settings() where name = 'integer_division' and value = 'true'"
            ~ " or name = 'default_order' and value ilike 'desc%'"
        ) %}
            {{ exceptions.raise_compiler_error(
                'profiles.yml: the setting ' ~ name ~ " would make Liftwell's numbers wrong. Build it with a target that leaves it out"
            ) }}
        {% endfor %}
    {% endif %}
{% endmacro %}

{# The ids of a node and of all that it reads, sources too, as a dict's keys. It does not look behind `until`. #}
{% macro read_by(id, until=[]) %}
    {% set found, pending = {}, [id] %}
    {% for id in pending if id not in found %}
        {% do found.update({id: true}) %}
        {% if id in graph.nodes and id not in until %}{% do pending.extend(graph.nodes[id].depends_on.nodes or []) %}{% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
