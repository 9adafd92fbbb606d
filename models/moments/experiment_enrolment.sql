-- New randomised units per experiment, period and variant: by date, and apart from that by segment.
-- The multivariate cells, whose dimension is empty, come by date.
{{ config(materialized='replaced_view') }}

with counts as (
    select * from {{ ref('liftwell', 'slot_counts') }}
    where window_key = 1 and units > 0
)

select
    experiment,
    period,
    variant,
    date,
    cast(null as string) as dimension,
    cast(null as string) as segment,
    cast(sum(units) as bigint) as units
from counts
group by all

union all

select
    counts.experiment,
    counts.period,
    counts.variant,
    case when segments.dimension = '' then counts.date end as date,
    segments.dimension,
    segments.segment,
    cast(sum(counts.units) as bigint) as units
from counts
inner join {{ ref('liftwell', 'kind_segments') }} as segments
    on counts.experiment_key = segments.experiment_key and counts.group_key = segments.kind_key
group by all
