-- One row per time that a visitor was shown a variant.
{{ config(materialized='replaced_view') }}

select * except (_origin)
from ({{ liftwell.feed_rows('exposures', before='limit_at') }}) as delivered
