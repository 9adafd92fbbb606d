with measured as (
    select
        model_version,
        unnest(drivers, recursive := true)  -- noqa: AL03
    from {{ ref('liftwell', 'revenue_versions') }}
)

{{ liftwell.result_table('measured') }}
