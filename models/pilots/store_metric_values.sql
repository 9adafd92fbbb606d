-- One row per store metric of the user's, store and date.
{{ config(materialized='by_inputs') }}

with metric_rows as (
    select
        cast(null as varchar) as metric,
        false as lower_is_better,
        cast(null as varchar) as store_id,
        cast(null as date) as date,
        cast(null as double) as value,
        cast(null as double) as denominator
    where false
    {% for name in liftwell.plan('store_metrics') %}
        union all
        {{ liftwell.store_metric_rows(name) }}
    {% endfor %}
)

select
    metric,
    lower_is_better,
    store_id,
    date,
    sum(value) as value,
    sum(denominator) as denominator
from metric_rows
group by all
