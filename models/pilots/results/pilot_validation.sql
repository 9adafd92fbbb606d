with pilots as (
    select * from {{ ref('liftwell', 'inferred_pilots') }}
),

checks as (
    select
        pilot,
        alpha,
        validation_method,
        validation_injected_lift as injected_lift,
        validation_windows as windows,
        validation_last_date as last_date,
        unnest(validation, recursive := true)  -- noqa: AL03
    from pilots
),

marked as (
    select
        *,
        coalesce(method = validation_method, false) as is_frozen
    from checks
)

{{ liftwell.result_table('marked') }}
