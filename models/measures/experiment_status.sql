-- One row per experiment. It is stale, and gets a new key, unless a finished build reduced the same fingerprint.
-- Later models work on stale experiments only.
{% set links = ref('liftwell', 'person_links') %}

with fingerprints as (
    select * from {{ ref('liftwell', 'experiment_fingerprints') }}
),

reduced as (
    {% if liftwell.can_reuse() %}
    select
        experiment,
        fingerprint,
        experiment_key
    from {{ this }}
    where is_reduced and experiment_key not in ({{ liftwell.relinked_experiments(links) }})
    {% else %}
    select
        '' as experiment,
        '' as fingerprint,
        0 as experiment_key
    {% endif %}
)

select
    fingerprints.*,
    reduced.experiment_key is null as is_stale,
    reduced.experiment_key is not null as is_reduced,
    cast(coalesce(
        reduced.experiment_key,
        coalesce(max(reduced.experiment_key) over (), 0)
        + row_number() over (order by fingerprints.reads_from, fingerprints.experiment)
    ) as int) as experiment_key,
    -- Experiments of one quarter are reduced together, so an event is not compared with a whole year's windows.
    floor(
        cast(
            cast(fingerprints.reads_from as date)
            - min(case when reduced.experiment_key is null then cast(fingerprints.reads_from as date) end) over ()
            as int
        ) / {{ var('liftwell_batch_days', 90) }}
    ) as batch
from fingerprints
left join reduced on fingerprints.experiment = reduced.experiment and fingerprints.fingerprint = reduced.fingerprint
