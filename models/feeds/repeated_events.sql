-- Every delivery of an event that was delivered more than once. The earliest is the one that counts.
-- A later build looks again only at the events that occur on a changed day.
{{ config(materialized='by_inputs') }}
{% set delivered = '(' ~ liftwell.feed_rows('events', before='events_end_at') ~ ')' %}
{% set names, key = liftwell.column_names(liftwell.feed_inputs('events')), liftwell.event_key() %}

{% if 'event_id' in names %}
{% set keys, changes = liftwell.event_keys(delivered), liftwell.changes_since(this) %}
with repeated as (
    {{ liftwell.repeated_hashes(keys, changes.days) }}
),

deliveries as (
    select *
    from {{ liftwell.events_on(liftwell.days_of_repeats(keys, changes.days), delivered) }} as delivered
    where event_id <> '' and hash({{ key }}) in (select repeated.key_hash from repeated)

    {% if changes.days is not none %}
    union all

    select * except (_is_first)
    from {{ this }}
    where
        {{ liftwell.local_date('event_at') }} not in {{ liftwell.dates(changes.days) }}
        and hash({{ key }}) not in (select repeated.key_hash from repeated)
    {% endif %}
)

select
    *,
    row_number() over (
        partition by {{ key }}
        order by event_at asc, value desc nulls last, _origin asc
        {%- for name in names %},
        {{ liftwell.identifier(name) }} asc nulls last
        {%- endfor %}
    ) = 1 as _is_first
from deliveries
qualify count(*) over (partition by {{ key }}) > 1
{% else %}
select
    *,
    true as _is_first
from {{ delivered }} as delivered
where false
{% endif %}
