-- One row per store, date and category. Rows add up, except a total that is only repeated, which counts once.
-- A blank total makes the sum unknown; a blank receipt is one among many, and adds nothing.
{{ config(materialized='by_inputs', meta={'by_date': true}) }}

with store_sales as (
    select * from {{ ref('liftwell', 'store_sales') }}
),

summed as (
    select
        store_id,
        date,
        category,
        bool_and(receipt_id is null and sold_at is null) as is_totals,
        case when is_totals and min(turnover) = max(turnover) then count(turnover) else 1 end as copies,
        case when not is_totals or count(turnover) = count(*) then sum(turnover) end as turnover_sum,
        case when count(margin) >= count(turnover) then sum(margin) end as margin_sum,
        sum(receipts) as receipts_sum,
        is_totals and min(turnover) < max(turnover) as has_several_totals
    from store_sales
    group by store_id, date, category
)

select
    store_id,
    date,
    category,
    has_several_totals,
    turnover_sum / copies as turnover,
    margin_sum / copies as margin,
    receipts_sum / copies as receipts,
    copies - 1 as repeated_rows
from summed
