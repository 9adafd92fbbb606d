-- The sightings, leaving out people who saw several variants unless their experiment keeps them.
{{ config(materialized='replaced_view') }}

select
    sightings.* except (reason),
    coalesce(
        sightings.reason,
        case when sightings.saw_several_variants and not experiments.keeps_multi_variant then 'multiple_variants' end
    ) as reason
from {{ liftwell.last_in_use(['sightings', ['audiences', 'audience_sightings'], ['triggers', 'triggered_sightings']]) }}
    as sightings
inner join {{ ref('liftwell', 'keyed_experiments') }} as experiments
    on sightings.experiment_key = experiments.experiment_key
