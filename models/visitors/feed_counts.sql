-- The rows of each feed by what became of them: a reason, null when kept, and 'read' for all of them.
{{ config(materialized='replaced_view') }}

with files as (
    select * from {{ ref('liftwell', 'feed_files') }}
),

feed_days as (
    select
        feed_days.*,
        coalesce(
            feed_days.fault,
            case
                when
                    feed_days.last_at >= case feed_days.kind
                        when 'events' then reach.events_end_at
                        when 'exposures' then reach.limit_at
                        else reach.as_of
                    end
                    then case when reach.as_of is null then 'future_dated' else 'after_as_of' end
                when feed_days.experiment is not null and declared.experiment is null then 'undeclared_experiment'
            end
        ) as reason
    from {{ ref('liftwell', 'feed_days') }} as feed_days
    cross join {{ ref('liftwell', 'feed_reach') }} as reach
    left join {{ ref('liftwell', 'declared_experiments') }} as declared on feed_days.experiment = declared.experiment
),

dropped_by_adapters as (
    select
        feed,
        kind,
        {{ liftwell.each('left_out') }} as dropped
    from files
),

repeats as (
    select
        _origin as feed,
        count(*) as row_count
    from {{ ref('liftwell', 'repeated_events') }}
    where not _is_first
    group by all
)

select
    feed,
    kind,
    'read' as reason,
    row_count
from files
union all
select
    feed,
    kind,
    {{ liftwell.each(liftwell.list_of(["'read'", "dropped['reason']"])) }} as reason,
    dropped['row_count'] as row_count
from dropped_by_adapters
union all
select
    feed,
    kind,
    reason,
    row_count
from feed_days
union all
-- A model has no file whose footer counts its rows.
select
    feed,
    kind,
    'read' as reason,
    row_count
from feed_days
where part is null
union all
select
    repeats.feed,
    'events' as kind,
    moves.reason,
    moves.sign * repeats.row_count as row_count
from repeats
cross join (values ('repeated_event', 1), (null, -1)) as moves (reason, sign)
