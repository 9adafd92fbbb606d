-- One row per link from a device to a person, as delivered.
{{ config(materialized='replaced_view') }}

select * except (_origin)
from ({{ liftwell.feed_rows('identities') }}) as delivered
