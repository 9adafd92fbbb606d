-- The outcomes of what was randomised: visitors, or their clusters.
{{ config(materialized='view') }}

select
    * exclude (visitor_key),
    visitor_key as unit_key,
    1 as visitors
from {{ ref('liftwell', 'capped_outcomes') }}
{% if liftwell.plan('features').clusters %}
where experiment_key in (
    select experiments.experiment_key from {{ ref('liftwell', 'keyed_experiments') }} as experiments
    where not experiments.is_clustered
)

union all by name

select * from {{ ref('liftwell', 'cluster_outcomes') }}
{% endif %}
