-- One row per week of trial starts, for everyone and for each segment, as the current model scores them.
{% set block = liftwell.plan('expected_revenue') %}

with version as (
    select
        *,
        struct_extract(score_bins, 'edges') as bin_edges,
        struct_extract(score_bins, 'trials') as reference_by_bin
    from {{ ref('liftwell', 'revenue_versions') }}
    where is_current and reason is null
),

scored as (
    select
        trials.*,
        cast(date_trunc('week', {{ liftwell.local_date('trials.started_at') }}) as date) as week,
        cast(scores.scores[{{ block.scoring_day }}] as double) as score,
        trials.started_at <= version.calibrated_through as used_in_training,
        len(list_filter(version.bin_edges, lambda edge: edge < score)) as bin,
        false
        {%- for _ in block.segments %}
        or not list_contains(version.known_levels[{{ loop.index }}], trials.segments[{{ loop.index }}])
        {%- endfor %} as has_unseen_segment
    from {{ ref('liftwell', 'trials') }} as trials
    cross join version
    left join {{ ref('liftwell', 'trial_scores') }} as scores
        on version.model_version = scores.model_version and trials.visitor_id = scores.visitor_id
),

sliced as (
    select
        *,
        unnest({{ ['all'] + block.segments }}) as dimension,
        unnest(['all'] || segments) as segment,
        case when is_mature then revenue end as actual_revenue,
        case when is_mature then score end as matured_score
    from scored
),

cohorts as (
    select
        week,
        dimension,
        segment,
        count(score) as trials,
        count(*) - count(score) as waiting_trials,
        count(*) filter (where has_unseen_segment) as unseen_segment_trials,
        sum(repeated_starts) as repeated_starts,
        sum(payments_without_value) as payments_without_value,
        bool_or(used_in_training) as used_in_training,
        avg(score) as mean_expected_revenue,
        sum(score) as total_expected_revenue,
        count(actual_revenue) as matured_trials,
        count(*) filter (where actual_revenue > 0) as payers,
        avg(actual_revenue) as mean_actual_revenue,
        avg(matured_score) as mean_matured_score,
        var_samp(actual_revenue) as var_actual_revenue,
        var_samp(matured_score) as var_matured_score,
        covar_samp(actual_revenue, matured_score) as covariance,
        histogram(bin) filter (where score is not null) as bins
    from sliced
    group by all
)

select
    version.model_version,
    cohorts.* exclude (bins),
    version.reference_by_bin,
    -- The reference is of all trials, which one segment has no reason to resemble.
    case
        when cohorts.dimension = 'all'
            then list_transform(range(len(version.reference_by_bin)), lambda bin: coalesce(cohorts.bins[bin], 0))
    end as trials_by_bin
from cohorts
cross join version
