-- One row per variant and metric of a past test.
{{ config(materialized='view') }}

select * exclude (_origin)
from ({{ liftwell.feed_rows('history') }}) as delivered
