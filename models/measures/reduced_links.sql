-- The identity links that the stored reductions rest on. The next build compares its own with these.
-- depends_on: {{ ref('liftwell', 'experiment_status') }}
select
    anonymous_id,
    user_id
from {{ ref('liftwell', 'person_links') }}
where reason is null
