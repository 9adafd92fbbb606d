-- The anonymous ids that have a link, by why it is not used. A null reason is those that are.
{{ config(materialized='replaced_view') }}

select
    reason,
    count(*) as row_count
from {{ ref('liftwell', 'person_links') }}
group by reason
