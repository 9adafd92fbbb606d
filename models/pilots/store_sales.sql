-- The rows of the store_sales feeds: totals, receipts or receipt lines. A line that is delivered again counts once.
{{ config(materialized='replaced_view') }}

select delivered.* exclude (_origin)
from ({{ liftwell.feed_rows('store_sales') }}) as delivered
anti join {{ ref('liftwell', 'repeated_receipts') }} as repeated
    on delivered.store_id = repeated.store_id and delivered.date = repeated.date and delivered.receipt_id is not null

union all

select * exclude (_copy, _repeats) from {{ ref('liftwell', 'repeated_receipts') }}
