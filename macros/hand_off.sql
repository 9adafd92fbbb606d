{#
    A Spark build is three dbt runs: DuckDB, Spark, DuckDB. Each takes the models that it needs from the run before
    as Parquet, and gives the next run its own. liftwell/spark/ works out which, and describes the run here.
#}
{% macro spark_step() %}
    {{ return(fromjson(env_var('LIFTWELL_SPARK_STEP', '{}')) if execute else {}) }}
{% endmacro %}

{% macro take_over() %}
    {% set step = liftwell.spark_step() %}
    {% if execute and target.type == 'spark' %}{% do liftwell.check_spark_run(step) %}{% endif %}
    {% for id, path in step.get('takes', {}).items() %}
        {% set relation = liftwell.relation_of(id).incorporate(type='view') %}
        {% do adapter.create_schema(relation) %}
        {% do adapter.dispatch('liftwell_take_parquet', 'liftwell')(relation, path) %}
        {% do adapter.cache_added(relation) %}
    {% endfor %}
{% endmacro %}

{% macro hand_over(results) %}
    {% if not results | selectattr('status', 'in', ['error', 'fail', 'skipped']) | list %}
        {% for id, path in liftwell.spark_step().get('gives', {}).items() %}
            {% do run_query(adapter.dispatch('liftwell_give_parquet', 'liftwell')(liftwell.relation_of(id), path)) %}
        {% endfor %}
    {% endif %}
{% endmacro %}

{% macro check_spark_run(step) %}
    {% if step %}
        {% set zone = run_query('select current_timezone()')[0][0] %}
        {% if zone not in ('UTC', 'Etc/UTC', 'GMT') %}
            {{ exceptions.raise_compiler_error(
                "profiles.yml: Spark's time zone is " ~ zone ~ '. Set spark.sql.session.timeZone to UTC under server_side_parameters'
            ) }}
        {% endif %}
        {% do liftwell.check_spark_clocks(step.get('clocks', [])) %}
    {% elif flags.WHICH in ('build', 'run') and 'model.liftwell.feed_files' in selected_resources %}
        {{ exceptions.raise_compiler_error(
            'Part of Liftwell runs on DuckDB, so dbt alone cannot build it on Spark. Run `liftwell build --target '
            ~ target.name ~ '`, or give dbt `--exclude package:liftwell+`'
        ) }}
    {% endif %}
{% endmacro %}

{# Spark takes its time zone rules from Java, which may be older than those that dated the experiments. #}
{% macro check_spark_clocks(clocks) %}
    {% set zone = liftwell.plan('timezone') %}
    {% set wrong = run_query(
        'select cast(min(utc) as string) from '
        ~ liftwell.json_rows(tojson(clocks), {'utc': 'timestamp', 'shown': 'timestamp'})
        ~ ' where shown <> ' ~ liftwell.utc_to_clock('utc', liftwell.text(zone))
    )[0][0] %}
    {% if wrong %}
        {{ exceptions.raise_compiler_error(
            "Spark's Java has outdated rules for " ~ zone ~ ': it shows the wrong time at ' ~ wrong ~ ' UTC. Update Java'
        ) }}
    {% endif %}
{% endmacro %}

{% macro duckdb__liftwell_give_parquet(relation, path) %}
    copy (select * from {{ relation }}) to {{ liftwell.text(path) }} (format parquet)
{% endmacro %}

{% macro spark__liftwell_give_parquet(relation, path) %}
    insert overwrite directory {{ liftwell.text('file:' ~ path) }} using parquet select * from {{ relation }}
{% endmacro %}

{# Spark writes a folder of files and, depending on its settings, times with a zone. #}
{% macro duckdb__liftwell_take_parquet(relation, path) %}
    {% set files = liftwell.parquet_files([liftwell.glob_escaped(path) ~ '/*.parquet']) %}
    {% call statement() %}
        create view {{ relation }} as
        select
            {%- for name, type in liftwell.described(files) %}
            {% set column = liftwell.identifier(name) %}
            {{ liftwell.zoned_to_utc(column) if type.endswith('TIME ZONE') else column }} as {{ column }},
            {%- endfor %}
        from {{ files }}
    {% endcall %}
    {% do adapter.commit() %}
{% endmacro %}

{% macro spark__liftwell_take_parquet(relation, path) %}
    {% do run_query(
        'create or replace view ' ~ relation ~ ' as select * from ' ~ liftwell.parquet_files([liftwell.glob_escaped(path)])
    ) %}
{% endmacro %}
