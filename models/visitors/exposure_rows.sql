-- The exposures of stale experiments, with the columns that segments, factors and clusters read, as text.
{{ config(materialized='replaced_view') }}
{% set exposures = liftwell.last_in_use(['exposures', ['rehearsal', 'rehearsed_exposures']]) %}
{% set columns = liftwell.columns_of(exposures) if liftwell.is_built(exposures) else none %}
{% set attributes = liftwell.planned('attributes', 'attribute') %}
{% set built_in = {
    'day_type': 'case when ' ~ liftwell.is_weekend('exposures.exposed_at') ~ " then 'weekend' else 'weekday' end",
    'new_visitor': "case when first_events.event_at < exposures.exposed_at - interval 30 minute
        then 'returning' else 'new' end",
} %}
{% for use in liftwell.plan('attributes') if columns and use.attribute not in built_in %}
    {% do liftwell.require_column(columns, use.attribute, 'experiments/' ~ use.experiment ~ '.yml: ' ~ use.key) %}
{% endfor %}

with experiments as (
    select
        {% for attribute in attributes %}
        experiments.experiment in (
            select uses.experiment
            from {{ liftwell.plan_rows('attributes', 'experiment string, attribute string') }} as uses
            where uses.attribute = {{ liftwell.text(attribute) }}
        ) as reads_{{ loop.index }},
        {% endfor %}
        experiments.*
    from {{ ref('liftwell', 'keyed_experiments') }} as experiments
    where experiments.is_stale
)

select
    experiments.experiment_key,
    exposures.visitor_id,
    exposures.exposed_at,
    exposures.variant,
    {% for attribute in attributes %}
    {% set value = 'exposures.' ~ liftwell.identifier(attribute) if columns and attribute in columns
        else built_in.get(attribute, 'null') %}
    case when experiments.reads_{{ loop.index }} then cast({{ value }} as string) end as attribute_{{ loop.index }},
    {% endfor %}
    case
        when exposures.exposed_at < experiments.starts_at then -1
        when exposures.exposed_at >= experiments.ends_at then 1
        else 0
    end as timing
from {{ exposures }} as exposures
inner join experiments on exposures.experiment = experiments.experiment
{% if 'new_visitor' in attributes %}
left join {{ ref('liftwell', 'first_events') }} as first_events on exposures.visitor_id = first_events.visitor_id
{% endif %}
where {{ liftwell.may_be_of_stale_experiment('exposures.exposed_at') }}
