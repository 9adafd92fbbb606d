-- One row per experiment, robust metric, variant and estimator: an estimate, and what its test needs.
-- Only distinct values are sorted, each with the span of ranks that it fills.
{{ config(materialized='by_experiment') }}

with distinct_values as (
    select
        experiment_key,
        metric_key,
        variant,
        uncapped as value,
        count(*) as ties
    from {{ ref('liftwell', 'unit_totals') }}
    where {{ liftwell.is_stale() }} and metric_key in {{ liftwell.metric_keys_with(['robust']) }} and w > 0
    group by all
),

ranked as (
    select
        *,
        cast(sum(ties) over so_far as bigint) - ties + 1 as first_rank,
        cast(sum(ties) over so_far as bigint) as last_rank
    from distinct_values
    window so_far as (partition by experiment_key, metric_key, variant order by value rows unbounded preceding)
),

arms as (
    select
        experiment_key,
        metric_key,
        variant,
        cast(sum(ties) as bigint) as units,
        cast(floor(sum(ties) / 10) as bigint) as trimmed_units,
        (floor((sum(ties) + 1) / 2) + 1) / 2 as hinge_depth
    from distinct_values
    group by all
),

positions as (
    select
        arms.*,
        quantiles.estimator,
        arms.units * quantiles.share as expected_rank,
        1.959963984540054e0 * sqrt(arms.units * quantiles.share * (1 - quantiles.share)) as rank_margin,
        case quantiles.estimator
            when 'lower_hinge' then arms.hinge_depth
            when 'upper_hinge' then arms.units + 1 - arms.hinge_depth
            when 'lowest_kept' then arms.trimmed_units + 1
            when 'highest_kept' then arms.units - arms.trimmed_units
            else 1 + (arms.units - 1) * quantiles.share
        end as position
    from arms
    cross join (
        values
        ('p10', 0.1e0), ('p25', 0.25e0), ('median', 0.5e0), ('p75', 0.75e0), ('p90', 0.9e0), ('p95', 0.95e0),
        ('p99', 0.99e0), ('lower_hinge', 0.25e0), ('upper_hinge', 0.75e0), ('lowest_kept', 0e0), ('highest_kept', 1e0)
    ) as quantiles (estimator, share)
),

rank_bounds as (
    select
        *,
        floor(expected_rank - rank_margin) as low_rank,
        ceil(expected_rank + rank_margin) + 1 as high_rank
    from positions
),

order_statistics as (
    select
        experiment_key,
        metric_key,
        variant,
        estimator,
        position - floor(position) as fraction,
        max(case when floor(position) between first_rank and last_rank then value end) as below,
        max(case when ceil(position) between first_rank and last_rank then value end) as above,
        max(case when low_rank between first_rank and last_rank then value end) as low,
        max(case when high_rank between first_rank and last_rank then value end) as high
    from ranked
    inner join rank_bounds using (experiment_key, metric_key, variant)
    where last_rank >= least(low_rank, floor(position)) and first_rank <= greatest(high_rank, ceil(position))
    group by all
),

-- Both means clamp their values: to the cap that all variants share, or to the variant's own kept ranks.
clamps as (
    select
        experiment_key,
        metric_key,
        variant,
        'winsorized' as estimator,
        cap_low as lowest,
        cap_high as highest
    from {{ ref('liftwell', 'metric_caps') }}
    union all
    select
        experiment_key,
        metric_key,
        variant,
        'trimmed' as estimator,
        min(below) as lowest,
        max(below) as highest
    from order_statistics
    where estimator in ('lowest_kept', 'highest_kept')
    group by experiment_key, metric_key, variant
),

clamped as (
    select
        experiment_key,
        metric_key,
        variant,
        estimator,
        ties,
        units,
        least(greatest(value, lowest), highest) as clamped_value,
        -- Squares are summed about a value near the data, so that a large mean costs no digits.
        clamped_value - coalesce(highest, lowest, 0) as deviation,
        case
            when estimator = 'winsorized' then ties
            else greatest(0, least(last_rank, units - trimmed_units) - greatest(first_rank - 1, trimmed_units))
        end as kept_ties
    from ranked
    inner join arms using (experiment_key, metric_key, variant)
    inner join clamps using (experiment_key, metric_key, variant)
),

estimates as (
    select
        experiment_key,
        metric_key,
        variant,
        estimator,
        sum(kept_ties * clamped_value) / sum(kept_ties) as estimate,
        cast(null as double) as low,
        cast(null as double) as high,
        case
            when min(clamped_value) = max(clamped_value) then 0
            else sum(ties * deviation * deviation) - pow(sum(ties * deviation), 2) / units
        end / nullif(units - 1, 0) as variance,
        cast(sum(kept_ties) as bigint) as kept_units
    from clamped
    group by experiment_key, metric_key, variant, estimator, units
    union all
    select
        experiment_key,
        metric_key,
        variant,
        estimator,
        below + fraction * (above - below) as estimate,
        low,
        high,
        null as variance,
        null as kept_units
    from order_statistics
)

select
    caps.experiment,
    caps.metric,
    estimates.*
from estimates
inner join {{ ref('liftwell', 'metric_caps') }} as caps using (experiment_key, metric_key, variant)
