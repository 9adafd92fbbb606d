-- What visitors buy first, by genre.
-- Orders need a `category` column. Visitors who buy nothing form a category of their own.
{{ config(meta={'type': 'category'}) }}

select
    visitor_id,
    event_at,
    coalesce(cast(category as string), 'unknown') as value
from {{ ref('liftwell', 'events') }}
where event_name = 'purchase'
