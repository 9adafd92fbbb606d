-- One row per experiment and person in its exposures. `reason` says why one is left out.
{{ config(materialized='by_experiment') }}

select
    experiment_key,
    visitor_key,
    kind_key,
    first_exposed_at,
    triggered_at,
    cluster_key,
    cluster_exposed_at,
    usable_rows,
    saw_several_variants,
    reason
from {{ liftwell.last_in_use(['single_variant_sightings', ['clusters', 'clustered_sightings']]) }}
-- So that a slice of the visitors reads a slice of the table.
order by visitor_key
