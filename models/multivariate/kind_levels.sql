-- One row per exposure kind of a stale multivariate test: its level of each factor, or null for the holdout.
{{ config(materialized='replaced_view') }}

with kinds as (
    select
        kinds.experiment_key,
        kinds.kind_key,
        kinds.variant,
        kinds.is_control,
        experiments.experiment
    from {{ ref('liftwell', 'exposure_kinds') }} as kinds
    inner join {{ ref('liftwell', 'keyed_experiments') }} as experiments
        on kinds.experiment_key = experiments.experiment_key
    where kinds.reason is null and cast(to_json(experiments.factors) as string) <> '[]'
),

from_columns as (
    select
        kinds.kind_key,
        {{ liftwell.ordered_list("coalesce(attributes.value, 'unknown')", 'factors.position') }} as levels
    from kinds
    inner join {{ liftwell.plan_rows('attributes', 'experiment string, attribute string, key string, position int') }}
        as factors
        on kinds.experiment = factors.experiment and factors.key = 'factors'
    inner join {{ ref('liftwell', 'kind_attributes') }} as attributes
        on kinds.kind_key = attributes.kind_key and factors.attribute = attributes.attribute
    group by kinds.kind_key, kinds.is_control
    having count(attributes.value) > 0 or not kinds.is_control
)

select
    kinds.experiment_key,
    kinds.kind_key,
    coalesce(from_variants.levels, from_columns.levels) as levels
from kinds
left join from_columns on kinds.kind_key = from_columns.kind_key
left join {{ liftwell.plan_rows('levels', 'experiment string, variant string, levels string[]') }} as from_variants
    on kinds.experiment = from_variants.experiment and kinds.variant = from_variants.variant
