with pilots as (
    select * from {{ ref('liftwell', 'inferred_pilots') }}
),

pilot_stores as (
    select * from {{ ref('liftwell', 'pilot_stores') }}
),

traffic as (
    select * from {{ ref('liftwell', 'store_hours') }}
),

store_hours as (
    select
        pilots.pilot,
        pilot_stores.is_pilot_store,
        traffic.store_id,
        traffic.date,
        traffic.local_hour,
        traffic.date >= pilots.start_date as is_during,
        traffic.receipts
    from traffic
    inner join pilot_stores on traffic.store_id = pilot_stores.store_id and pilot_stores.is_used
    inner join pilots on pilot_stores.pilot = pilots.pilot
    where
        traffic.local_hour is not null
        and traffic.date >= pilots.start_date - 84
        and traffic.date < pilots.end_date
),

open_days as (
    select
        pilot,
        store_id,
        is_pilot_store,
        is_during,
        count(distinct date) as days
    from store_hours
    group by all
),

-- Each store counts once on both sides, so one that closes for some days shifts no mean.
compared as (
    select
        *,
        count(*) over (partition by pilot, is_pilot_store, is_during) as stores
    from (select * from open_days qualify count(*) over (partition by pilot, store_id) = 2) as on_both_sides
),

per_store_day as (
    select
        store_hours.pilot,
        store_hours.local_hour,
        store_hours.is_pilot_store,
        store_hours.is_during,
        sum(store_hours.receipts / compared.days / compared.stores) as receipts
    from store_hours
    inner join compared
        on
            store_hours.pilot = compared.pilot
            and store_hours.store_id = compared.store_id
            and store_hours.is_during = compared.is_during
    group by all
),

comparable as (
    select pilot
    from compared
    group by pilot
    having count(distinct is_pilot_store) = 2
),

hours as (
    select
        pilot,
        local_hour as hour,
        coalesce(sum(receipts) filter (where is_pilot_store and not is_during), 0) as pilot_before,
        coalesce(sum(receipts) filter (where is_pilot_store and is_during), 0) as pilot_during,
        coalesce(sum(receipts) filter (where not is_pilot_store and not is_during), 0) as donors_before,
        coalesce(sum(receipts) filter (where not is_pilot_store and is_during), 0) as donors_during,
        pilot_during / nullif(pilot_before * donors_during / nullif(donors_before, 0), 0) - 1 as lift
    from per_store_day
    where pilot in (select comparable.pilot from comparable)
    group by pilot, local_hour
)

{{ liftwell.result_table('hours') }}
