-- The outcomes of what was randomised: visitors, or their clusters.
-- Outcomes are summed under their slot, for the segments; earlier states, which only the trend reads, under their arm.
{{ config(materialized='replaced_view') }}
{% set columns -%}
    experiment_key, slot_key, arm_key, date, next_date, metric_key, has_denominator, y, w, x, z, uncapped,
    case when next_date is null then slot_key else arm_key end as summed_under
{%- endset %}

select
    {{ columns }},
    visitor_key as unit_key,
    1 as visitors
from {{ ref('liftwell', 'capped_outcomes') }}
{% if liftwell.plan('features').clusters %}
where experiment_key in (
    select experiments.experiment_key from {{ ref('liftwell', 'keyed_experiments') }} as experiments
    where not experiments.is_clustered
)

union all

select
    {{ columns }},
    unit_key,
    visitors
from {{ ref('liftwell', 'cluster_outcomes') }}
{% endif %}
