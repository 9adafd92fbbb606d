with versions as (
    select * replace (array_to_string(experiments, ', ') as experiments)
    from {{ ref('liftwell', 'revenue_versions') }}
)

{{ liftwell.result_table('versions') }}
