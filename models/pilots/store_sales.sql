-- The rows of the store_sales feeds: totals, receipts or receipt lines.
{{ config(materialized='view') }}

select * exclude (_origin)
from ({{ liftwell.feed_rows('store_sales') }}) as delivered
