-- The receipt lines of every store and date that came in several files, and which of them count.
-- One receipt may hold the same line twice, so a line counts as often as any one file has it.
{{ config(materialized='by_inputs', meta={'by_date': true}) }}
{% set delivered = liftwell.feed_rows('store_sales', by_file=true) %}
{% set days = liftwell.changes_since(this).days %}

with overlapping_days as (
    select
        store_id,
        date
    from ({{ delivered }}) as delivered
    where receipt_id is not null{{ ' and date in ' ~ liftwell.dates(days) if days }}
    group by store_id, date
    having min(_origin) < max(_origin)
),

numbered as (
    select
        delivered.* exclude (_origin),
        row_number() over (partition by delivered.date, hash(*columns(*))) as _copy
    from ({{ delivered }}) as delivered
    semi join overlapping_days using (store_id, date)
    where delivered.receipt_id is not null
)

select
    *,
    count(*) - 1 as _repeats
from numbered
group by all
