-- The sightings, with each person's cluster. A cluster takes its segments and period from its first member.
-- That may be someone who is left out: the cluster was assigned then, and what follows is no pre-period.
{{ config(materialized='replaced_view') }}

with network as (
    {% if liftwell.plan('networks') %}
    select
        clusters.experiment,
        id_keys.visitor_key,
        min(clusters.cluster_id) as cluster_id
    from {{ ref('liftwell', 'network_clusters') }} as clusters
    inner join {{ ref('liftwell', 'id_keys') }} as id_keys on clusters.visitor_id = id_keys.visitor_id
    where clusters.experiment is not null
    group by all
    {% else %}
    select
        '' as experiment,
        0 as visitor_key,
        '' as cluster_id
    {% endif %}
),

members as (
    select
        sightings.*,
        experiments.is_clustered,
        kinds.variant,
        case
            when not experiments.is_clustered or sightings.first_exposed_at is null then null
            when experiments.cluster_column is not null then attributes.value
            -- Someone with no edges is a cluster alone.
            else coalesce('in ' || network.cluster_id, 'alone ' || sightings.visitor_key)
        end as cluster_id
    from {{ ref('liftwell', 'single_variant_sightings') }} as sightings
    inner join {{ ref('liftwell', 'keyed_experiments') }} as experiments
        on sightings.experiment_key = experiments.experiment_key
    inner join {{ ref('liftwell', 'exposure_kinds') }} as kinds on sightings.kind_key = kinds.kind_key
    left join {{ ref('liftwell', 'kind_attributes') }} as attributes
        on sightings.kind_key = attributes.kind_key and experiments.cluster_column = attributes.attribute
    left join network on experiments.experiment = network.experiment and sightings.visitor_key = network.visitor_key
),

by_variant as (
    select
        experiment_key,
        cluster_id,
        variant,
        min(case when reason is null then visitor_key end) as cluster_key,
        min(first_exposed_at) as variant_exposed_at,
        {{ liftwell.first_key('first_exposed_at', 'kind_key') }} as kind_key
    from members
    where cluster_id is not null
    group by experiment_key, cluster_id, variant
),

clusters as (
    select
        *,
        min(variant_exposed_at) over (partition by experiment_key, cluster_id) as cluster_exposed_at,
        count(cluster_key) over (partition by experiment_key, cluster_id) > 1 as is_split
    from by_variant
)

select
    members.experiment_key,
    members.visitor_key,
    members.first_exposed_at,
    members.usable_rows,
    members.saw_several_variants,
    members.triggered_at,
    clusters.cluster_key,
    clusters.cluster_exposed_at,
    coalesce(clusters.kind_key, members.kind_key) as kind_key,
    coalesce(
        members.reason,
        case
            when clusters.is_split then 'cluster_in_several_variants'
            when members.is_clustered and members.cluster_id is null then 'missing_cluster'
        end
    ) as reason
from members
left join clusters
    on
        members.experiment_key = clusters.experiment_key
        and members.variant = clusters.variant
        -- As one equality, the condition on the reason keeps this a hash join.
        and case when members.reason is null then members.cluster_id end = clusters.cluster_id
