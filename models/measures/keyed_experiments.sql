-- The analysed experiments, with their status.
{{ config(materialized='replaced_view') }}

select
    experiments.*,
    status.experiment_key,
    status.is_stale
from {{ ref('liftwell', 'analysed_experiments') }} as experiments
inner join {{ ref('liftwell', 'experiment_status') }} as status on experiments.experiment = status.experiment
