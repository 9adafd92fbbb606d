-- The share of visitors who start a trial.
{{ config(meta={'type': 'conversion', 'listed_only': true}) }}

select
    visitor_id,
    event_at
from {{ ref('liftwell', 'events') }}
where event_name = 'trial_start'
