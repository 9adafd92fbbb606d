with measured as (
    select
        model_version,
        unnest(drivers, recursive := true)
    from {{ ref('liftwell', 'revenue_versions') }}
)

{{ liftwell.result_table('measured') }}
