{# Fingerprints of what a model reads, traced through the DAG to the feeds' checksums by day. #}

{# The models where the trace ends, and the kinds of feed that each stands for. #}
{% macro feed_models() %}
    {% set models = {
        'model.liftwell.feed_reach': ['reach'],
        'model.liftwell.repeated_events': ['events'],
        'model.liftwell.repeated_receipts': ['store_sales'],
    } %}
    {% for kind in liftwell.plan('contracts') %}{% do models.update({'model.liftwell.' ~ kind: [kind]}) %}{% endfor %}
    {{ return(models) }}
{% endmacro %}

{# Whether this run builds all that the model reads, in full. Otherwise the checksums may describe other rows. #}
{% macro inputs_are_current() %}
    {% if not execute or target.type != 'duckdb' or flags.WHICH not in ('build', 'run') or invocation_args_dict.get('empty') %}
        {{ return(false) }}
    {% endif %}
    {% for id in liftwell.read_by(model.unique_id) if id.startswith('model.') and id not in selected_resources %}
        {% if graph.nodes[id].config.materialized != 'ephemeral' %}{{ return(false) }}{% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}

{# Whether a model's rows follow from those of its parents and liftwell.yml alone. #}
{% macro is_pure(node) %}
    {% if node.language != 'sql' or node.config['post-hook'] %}{{ return(false) }}{% endif %}
    {% if node.package_name == 'liftwell' and node.fqn[1] in ('feeds', 'visits', 'expected_revenue', 'pilots') %}
        {{ return(true) }}
    {% endif %}
    {# A project can put macros of its own behind dbt's. dbt's parser takes no variable in a call of `adapter.dispatch`. #}
    {% set version_of = adapter.dispatch %}
    {% for name in ('dateadd', 'datediff', 'date_trunc') if 'macro.dbt.' ~ name in node.depends_on.macros %}
        {% if version_of(name, 'dbt').macro.package_name not in ('dbt', 'dbt_duckdb') %}{{ return(false) }}{% endif %}
    {% endfor %}
    {{ return(
        node.package_name == env_var('LIFTWELL_PROJECT', 'liftwell')
        and node.name in liftwell.plan('pure_models')
        and node.config.materialized in ('view', 'table', 'ephemeral')
    ) }}
{% endmacro %}

{#
    {code, undated, days: {day: checksum}} for a model, or none when it reads anything that could change unseen.
    `known` saves the query between models that read the same feeds.
#}
{% macro fingerprint_of(id, known=none) %}
    {% set ends, known = liftwell.feed_models(), {} if known is none else known %}
    {% set kinds, code = [], [liftwell.plan('feeds_version')] %}
    {% for step in liftwell.read_by(id, until=ends) %}
        {% set node = graph.nodes.get(step) %}
        {% if step in ends %}
            {% do kinds.extend(ends[step]) %}
        {% elif node and (step == model.unique_id or liftwell.is_pure(node)) %}
            {% do code.append([step, node.checksum.checksum, node.config.meta | string]) %}
        {% else %}
            {{ return(none) }}
        {% endif %}
    {% endfor %}
    {% set key = kinds | unique | sort | join(' ') %}
    {% if key not in known %}{% do known.update({key: liftwell.feed_checksums(key.split())}) %}{% endif %}
    {{ return(dict(known[key], code=local_md5(tojson(code + [known[key].code])))) }}
{% endmacro %}

{# The feeds' part of a fingerprint. A new layout can change every row's types, so it counts as code. #}
{% macro feed_checksums(kinds) %}
    {% set feeds = [] %}
    {% for feed in liftwell.plan('feeds') if feed.kinds | select('in', kinds) | list %}{% do feeds.append(feed) %}{% endfor %}
    {% if not feeds and 'reach' not in kinds %}{{ return({'code': '', 'undated': '', 'days': {}}) }}{% endif %}
    {% set wanted, reach = "kind in ('" ~ kinds | join("', '") ~ "')", liftwell.sibling('feed_reach') %}
    {% set query %}
        with delivered as (
            select
                *,
                case kind
                    when 'events' then events_end_at
                    when 'exposures' then limit_at
                    else coalesce(as_of, timestamp '9999-01-01')
                end as ends_at
            from {{ liftwell.sibling('feed_days') }}
            cross join {{ reach }}
            where {{ wanted }} and fault is null
        ),

        checksums as (
            select day, hash(feed, checksum, case when last_at >= ends_at then ends_at end) as checksum
            from delivered
            where day is null or day <= {{ liftwell.date_before('ends_at') }}
            {% if 'events' in kinds and model.name != 'repeated_events' %}
            union all
            -- A repeat can be removed because of a delivery on another day.
            select {{ liftwell.local_date('event_at') }}, hash(hash({{ liftwell.event_key() }}, event_at))
            from {{ liftwell.sibling('repeated_events') }}
            where not _is_first
            {% endif %}
        ),

        days as (select day, sum(checksum)::string as checksum from checksums group by day)

        select
            concat(
                version(), current_setting('TimeZone'),
                (select sum(distinct hash(columns)) from {{ liftwell.sibling('feed_files') }} where {{ wanted }})
            ),
            concat(
                (select checksum from days where day is null)
                {%- if 'reach' in kinds %},
                (select (as_of, last_exposure_at, data_through, events_end_at, stalest_at)::string from {{ reach }})
                {%- endif %}
            ),
            (select coalesce(json_group_object(day::string, checksum), '{}')::string from days where day is not null)
    {% endset %}
    {% set code, undated, days = run_query(query)[0] %}
    {% set layouts = [code] %}
    {% for feed in feeds if feed.model %}
        {% for id in graph.nodes['model.liftwell.feed_days'].depends_on.nodes %}
            {% if graph.nodes[id].name == feed.model.split('.')[-1] and liftwell.is_built(liftwell.relation_of(id)) %}
                {% do layouts.append(liftwell.columns_of(liftwell.relation_of(id))) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return({'code': tojson(layouts), 'undated': undated, 'days': fromjson(days)}) }}
{% endmacro %}

{# Name -> fingerprint, for the metrics and audiences in model_days that have one. #}
{% macro model_fingerprints() %}
    {% set metrics = liftwell.plan('metrics') | rejectattr('only_filters_events') | map(attribute='metric') | list %}
    {% set names = (metrics + liftwell.planned('experiments', 'audience')) | select('in', liftwell.plan('pure_models')) | list %}
    {% set found, known = {}, {} %}
    {% for name in (names if names and liftwell.inputs_are_current() else []) %}
        {% set inputs = liftwell.fingerprint_of('model.' ~ env_var('LIFTWELL_PROJECT', 'liftwell') ~ '.' ~ name, known) %}
        {% if inputs %}
            {% do found.update({name: local_md5(tojson([inputs, liftwell.plan('as_of')], sort_keys=true))}) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{#
    What every reduction rests on beside the checksums. A text in a new file turns a column's old numbers into text,
    and a feature's stored table misses the builds without that feature.
#}
{% macro reduction_setting() %}
    {% set setting = [] %}
    {% for feed in (ref('liftwell', 'events'), ref('liftwell', 'exposures')) %}
        {% if target.type == 'duckdb' and liftwell.is_built(feed) %}
            {% do setting.append(liftwell.columns_of(feed)) %}
        {% endif %}
    {% endfor %}
    {% if setting %}
        {% do setting.extend([run_query("select current_setting('TimeZone')")[0][0], liftwell.stored_models() | sort]) %}
    {% endif %}
    {{ return(local_md5(tojson(setting, sort_keys=true))) }}
{% endmacro %}
