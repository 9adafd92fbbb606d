-- One row per store and date on which it traded. A day with no row, a blank turnover, or neither turnover nor
-- receipts is a gap: it has no row here, and is never a day of zero sales.
{{ config(materialized='by_inputs', meta={'by_date': true}) }}

with store_panel as (
    select * from {{ ref('liftwell', 'store_panel') }}
),

store_hours as (
    select * from {{ ref('liftwell', 'store_hours') }}
),

totals as (
    select
        store_id,
        date,
        sum(turnover) as turnover,
        sum(receipts) as receipts,
        case when count(margin) = count(*) then sum(margin) end as margin,
        cast(sum(repeated_rows) as integer) as repeated_rows,
        bool_or(has_several_totals) as has_several_totals
    from store_panel
    group by store_id, date
    having count(turnover) = count(*)
),

-- Counted over the whole store, since one basket can span categories.
counted as (
    select
        store_id,
        date,
        cast(sum(receipts) as bigint) as receipts
    from store_hours
    group by store_id, date
),

redelivered as (
    select
        store_id,
        date,
        cast(sum(_repeats) as integer) as row_count
    from {{ ref('liftwell', 'repeated_receipts') }}
    group by store_id, date
)

select
    totals.store_id,
    totals.date,
    totals.turnover,
    totals.margin,
    totals.has_several_totals,
    totals.repeated_rows + coalesce(redelivered.row_count, 0) as repeated_rows,
    coalesce(totals.receipts, counted.receipts) as receipts
from totals
left join counted on totals.store_id = counted.store_id and totals.date = counted.date
left join redelivered on totals.store_id = redelivered.store_id and totals.date = redelivered.date
where totals.turnover <> 0 or coalesce(totals.receipts, counted.receipts) > 0
