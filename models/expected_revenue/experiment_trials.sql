-- One row per experiment on expected revenue and trial that is scored while its windows can be open.
{{ config(materialized='replaced_view') }}

with spans as (
    select
        experiments.experiment,
        versions.model_version,
        experiments.starts_at,
        coalesce(
            {{ liftwell.plus_days('experiments.ends_at', 'coalesce(experiments.window_days, 0)') }},
            timestamp '9999-01-01'
        ) as last_trial_before
    from {{ ref('liftwell', 'declared_experiments') }} as experiments
    inner join {{ ref('liftwell', 'revenue_versions') }} as versions
        on list_contains(versions.experiments, experiments.experiment)
    where versions.reason is null
)

select
    spans.experiment,
    spans.model_version,
    trials.visitor_id,
    trials.scored_at
from spans
inner join {{ ref('liftwell', 'trials') }} as trials
    on spans.starts_at <= trials.scored_at and spans.last_trial_before > trials.started_at
