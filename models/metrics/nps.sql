-- Net promoter score, from each visitor's first answer on the scale of 0 to 10.
-- Answers are `nps_answer` events, with the score as their value.
{{ config(meta={'type': 'first', 'in_points': true}) }}

select
    visitor_id,
    event_at,
    case
        when value not between 0 and 10 then null
        when value >= 9 then 100
        when value >= 7 then 0
        when value >= 0 then -100
    end as value
from {{ ref('liftwell', 'events') }}
where event_name = 'nps_answer'
