-- Messages sent per visitor.
{{ config(meta={'type': 'count', 'listed_only': true}) }}

select
    visitor_id,
    event_at
from {{ ref('liftwell', 'events') }}
where event_name = 'message'
