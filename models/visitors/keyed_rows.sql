-- The metric rows that may fall in a window of a stale experiment, under their visitor's key.
{{ config(materialized='replaced_view') }}
{% set status = ref('liftwell', 'experiment_status') %}
{% set reads_from = liftwell.time_in(status, 'min(reads_from) filter (where is_stale)') %}
{% set reads_to = liftwell.time_in(status, 'max(reads_to) filter (where is_stale)') %}

with people as (
    select
        visitor_key,
        min(pre_period_opens_at) as counts_from,
        max(closes_at) as counts_to
    from {{ ref('liftwell', 'visitor_windows') }}
    where {{ liftwell.is_stale() }} and is_counted
    group by visitor_key
),

ids as (
    select
        id_keys.visitor_id,
        people.*
    from {{ ref('liftwell', 'id_keys') }} as id_keys
    inner join people on id_keys.visitor_key = people.visitor_key
)

select
    ids.visitor_key,
    {%- if liftwell.plan('metrics') | selectattr('is_built_in') | list %}
    metric_rows.* except (visitor_id)
    {%- else %}
    metric_rows.* except (visitor_id, only_in_experiment)
    {%- endif %}
from {{ ref('liftwell', 'metric_rows') }} as metric_rows
inner join ids on metric_rows.visitor_id = ids.visitor_id
where
    metric_rows.event_at >= ids.counts_from
    and metric_rows.event_at < ids.counts_to
    -- As literals, these bounds keep the files of other days closed.
    and metric_rows.event_at >= {{ liftwell.of_batch('reads_from', reads_from) }}
    and metric_rows.event_at < {{ liftwell.of_batch('reads_to', reads_to) }}
