with bins as (
    select
        experiment,
        metric,
        unnest(histogram, recursive := true)  -- noqa: AL03
    from {{ ref('liftwell', 'inferred_priors') }}
)

{{ liftwell.result_table('bins') }}
