-- One row per variant and metric of a past test.
{{ config(materialized='replaced_view') }}

select * except (_origin)
from ({{ liftwell.feed_rows('history') }}) as delivered
