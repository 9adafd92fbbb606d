-- One row per model version and trial. The current version scores every trial; an older one, its experiments'.
{{ config(materialized='replaced_view') }}

with versions as (
    select * from {{ ref('liftwell', 'revenue_versions') }}
    where reason is null
),

trials as (
    select * from {{ ref('liftwell', 'trials') }}
    where known_days > 0
),

pairs as (
    select
        versions.model_version,
        trials.visitor_id
    from versions
    cross join trials
    where versions.is_current

    union all

    select distinct
        versions.model_version,
        kept.visitor_id
    from versions
    inner join {{ ref('liftwell', 'experiment_trials') }} as kept on versions.model_version = kept.model_version
    where not versions.is_current
)

select
    pairs.model_version,
    pairs.visitor_id,
    versions.fingerprint,
    trials.segments,
    trials.known_days
from pairs
inner join versions on pairs.model_version = versions.model_version
inner join trials on pairs.visitor_id = trials.visitor_id
