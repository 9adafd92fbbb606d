-- One row per store, date and hour with receipts. The hour is null where they have no time.
{{ config(materialized='by_inputs', meta={'by_date': true}) }}

select
    store_id,
    date,
    local_hour,
    count(*) as receipts
from {{ ref('liftwell', 'store_receipts') }}
group by all
