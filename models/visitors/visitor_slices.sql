-- One row per experiment, visitor and dimension, the multivariate cell among them.
{{ config(materialized='replaced_view') }}

select
    status.experiment,
    visitors.variant,
    ids.visitor_id,
    segments.dimension,
    segments.segment
from {{ ref('liftwell', 'enrolled_visitors') }} as visitors
inner join {{ ref('liftwell', 'experiment_status') }} as status on visitors.experiment_key = status.experiment_key
inner join {{ ref('liftwell', 'visitor_keys') }} as ids on visitors.visitor_key = ids.visitor_key
inner join {{ ref('liftwell', 'kind_segments') }} as segments
    on visitors.experiment_key = segments.experiment_key and visitors.kind_key = segments.kind_key
