-- One row per experiment, exposure kind and reason. An unusable row counts under its own reason, and a usable
-- one under its visitor's.
{{ config(materialized='by_experiment') }}

select
    experiment_key,
    kind_key,
    reason,
    sum(usable_rows) as row_count,
    count(*) as visitors,
    count(case when saw_several_variants then 1 end) as multi_variant_visitors
from {{ ref('liftwell', 'first_exposures') }}
where {{ liftwell.is_stale() }}
group by all

union all

select
    experiment_key,
    kind_key,
    reason,
    row_count,
    0 as visitors,
    0 as multi_variant_visitors
from {{ ref('liftwell', 'exposure_kinds') }}
where reason is not null
