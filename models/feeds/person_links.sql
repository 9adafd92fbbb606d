-- One row per anonymous id: the person it belongs to, or why it stays a visitor of its own.
{{ config(materialized='by_inputs') }}

with links as (
    select distinct
        anonymous_id,
        user_id
    from {{ ref('liftwell', 'identities') }}
    where anonymous_id <> user_id
),

devices as (
    select
        anonymous_id,
        min(user_id) as user_id,
        count(*) as people
    from links
    group by anonymous_id
)

select
    anonymous_id,
    user_id,
    case
        when people > 1 then 'shared_device'
        when anonymous_id in (select links.user_id from links) then 'id_of_another_person'
    end as reason
from devices
