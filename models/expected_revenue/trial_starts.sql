-- One row per person who started a trial: their first start, with its segments in the order of liftwell.yml.
{{ config(materialized='by_inputs') }}
{% set block, events = liftwell.plan('expected_revenue'), ref('liftwell', 'events') %}
{% set columns = liftwell.columns_of(events) if block.segments and liftwell.is_built(events) else none %}

with starts as (
    select
        coalesce(links.user_id, events.visitor_id) as visitor_id,
        events.event_at as started_at,
        cast([
            {%- for segment in block.segments if columns %}
            {% set column = liftwell.require_column(columns, segment, 'liftwell.yml: expected_revenue.segments') %}
            coalesce(nullif(cast(events.{{ liftwell.identifier(column[0]) }} as string), ''), 'unknown')
            {{- ',' if not loop.last }}
            {%- endfor %}
        ] as string[]) as segments
    from {{ events }} as events
    left join {{ ref('liftwell', 'person_links') }} as links
        on events.visitor_id = links.anonymous_id and links.reason is null
    where events.event_name = {{ liftwell.text(block.start_event) }}
)

select
    *,
    count(*) over (partition by visitor_id) - 1 as repeated_starts
from starts
qualify row_number() over (partition by visitor_id order by started_at, segments) = 1
