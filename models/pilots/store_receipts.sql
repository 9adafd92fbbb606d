-- One row per receipt, where the feed has them. Without an id, each row with a time is a receipt.
{{ config(materialized='replaced_view') }}
{% set zone = liftwell.text(liftwell.plan('timezone')) %}

-- Read twice, so that a filter on the date reaches the files.
with store_sales as not materialized (
    select * from {{ ref('liftwell', 'store_sales') }}
),

receipts as (
    select
        store_id,
        date,
        min(sold_at) as sold_at,
        sum(turnover) as turnover
    from store_sales
    where receipt_id is not null
    group by store_id, date, receipt_id
    union all
    select
        store_id,
        date,
        sold_at,
        turnover
    from store_sales
    where receipt_id is null and sold_at is not null
)

select
    *,
    hour(timezone({{ zone }}, make_timestamptz(epoch_us(sold_at)))) as local_hour
from receipts
