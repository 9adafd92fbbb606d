-- One row per event, under the id of its person and with a visit.
{{ config(materialized='replaced_view') }}

{{ liftwell.in_visits(ref('liftwell', 'events'), 'event_at', 'event_at') }}
