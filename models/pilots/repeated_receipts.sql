-- The receipt lines of every store and date that came in several files, and which of them count.
-- One receipt may hold the same line twice, so a line counts as often as any one file has it.
{% set delivered = liftwell.feed_rows('store_sales', by_file=true) %}

with overlapping_days as (
    select
        store_id,
        date
    from ({{ delivered }}) as delivered
    where receipt_id is not null
    group by store_id, date
    having min(_origin) < max(_origin)
),

numbered as (
    select
        delivered.* exclude (_origin),
        row_number() over (partition by hash(*columns(*))) as _copy
    from ({{ delivered }}) as delivered
    semi join overlapping_days using (store_id, date)
    where delivered.receipt_id is not null
)

select
    *,
    count(*) - 1 as _repeats
from numbered
group by all
