with measured as (
    select
        model_version,
        unnest(accuracy, recursive := true)  -- noqa: AL03
    from {{ ref('liftwell', 'revenue_versions') }}
)

{{ liftwell.result_table('measured') }}
