-- Every delivery of an event that was delivered more than once. The earliest is the one that counts.
-- The visitor and the name are part of the key, since two feeds may number their events alike.
with repeated_ids as (
    select hash(event_id) as id_hash
    from ({{ liftwell.feed_rows('events', before='events_end_at') }}) as delivered
    where event_id <> ''
    group by all
    having count(*) > 1
)

select
    *,
    row_number() over (
        partition by event_id, visitor_id, event_name
        order by event_at asc, value desc nulls last, _origin asc
        {%- for name in liftwell.column_names(liftwell.feed_inputs('events')) %},
        {{ liftwell.identifier(name) }} asc nulls last
        {%- endfor %}
    ) = 1 as _is_first
from ({{ liftwell.feed_rows('events', before='events_end_at') }}) as delivered
where event_id <> '' and hash(event_id) in (select repeated_ids.id_hash from repeated_ids)
qualify count(*) over (partition by event_id, visitor_id, event_name) > 1
