-- One row per link between two visitors, as delivered.
{{ config(materialized='replaced_view') }}

select * exclude (_origin)
from ({{ liftwell.feed_rows('edges') }}) as delivered
