-- One row per exposure kind and weight period that applies to it. Kinds that agree on the variant and on
-- every segment are analysed as one group, named after the first of them.
{{ config(materialized='by_experiment') }}

with experiments as (
    select * from {{ ref('liftwell', 'keyed_experiments') }}
),

segments as (
    select * from {{ ref('liftwell', 'kind_segments') }}
    where {{ liftwell.is_stale() }}
),

kinds as (
    select
        kinds.experiment_key,
        kinds.kind_key,
        kinds.variant,
        experiments.experiment,
        {{ liftwell.ordered_list('segments.segment', 'segments.dimension') }} as all_segments,
        max(case when segments.dimension = experiments.bandit_dimension then segments.segment end) as bandit_segment
    from {{ ref('liftwell', 'exposure_kinds') }} as kinds
    inner join experiments on kinds.experiment_key = experiments.experiment_key
    left join segments on kinds.kind_key = segments.kind_key
    where kinds.reason is null
    group by all
)

select
    kinds.experiment_key,
    kinds.kind_key,
    kinds.variant,
    periods.period,
    periods.starts_at,
    coalesce(periods.ends_at, timestamp '9999-01-01') as ends_at,
    min(kinds.kind_key) over (partition by kinds.experiment_key, kinds.variant, kinds.all_segments) as group_key
from kinds
inner join {{ ref('liftwell', 'experiment_variants') }} as periods
    on
        kinds.experiment = periods.experiment
        and kinds.variant = periods.variant
        and (periods.segment is null or kinds.bandit_segment = periods.segment)
-- A segment's own weights come before everyone's.
qualify row_number() over (partition by kinds.kind_key, periods.starts_at order by periods.segment nulls last) = 1
