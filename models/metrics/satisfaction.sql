-- The share of respondents whose first answer is 4 or 5, on the scale of 1 to 5.
-- Answers are `satisfaction_answer` events, with the score as their value.
{{ config(meta={'type': 'first'}) }}

select
    visitor_id,
    event_at,
    case when value between 4 and 5 then 1 when value >= 1 and value < 4 then 0 end as value
from {{ ref('liftwell', 'events') }}
where event_name = 'satisfaction_answer'
