{{ config(materialized='replaced_view') }}

with cells as (
    select
        *,
        {{ liftwell.json_texts('segment') }} as levels
    from {{ ref('liftwell', 'visitor_slices') }}
    where dimension = ''
)

select
    cells.experiment,
    cells.variant,
    cells.visitor_id,
    experiments.factors,
    cells.levels,
    coalesce({{ liftwell.joined('cells.levels', ' / ') }}, 'holdout') as cell
from cells
inner join {{ ref('liftwell', 'declared_experiments') }} as experiments on cells.experiment = experiments.experiment
