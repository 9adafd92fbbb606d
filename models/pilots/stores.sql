-- The rows of the stores feeds: a store and its attributes.
{{ config(materialized='replaced_view') }}

select * exclude (_origin)
from ({{ liftwell.feed_rows('stores') }}) as delivered
