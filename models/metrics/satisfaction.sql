-- The share of respondents whose first answer is 4 or 5, on the scale of 1 to 5.
-- Answers are `satisfaction_answer` events, with the score as their value.
{{ config(meta={'type': 'first'}) }}

select
    visitor_id,
    event_at,
    case when value >= 4 then 1 else 0 end as value
from {{ ref('liftwell', 'events') }}
where event_name = 'satisfaction_answer' and value between 1 and 5
