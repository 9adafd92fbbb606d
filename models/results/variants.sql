with variants as (
    select
        experiment,
        variant,
        min(position) as position,
        bool_or(is_control) as is_control,
        arg_min_null(weight, period) as first_weight,
        arg_max_null(weight, period) filter (where segment is null) as last_weight
    from {{ ref('liftwell', 'experiment_variants') }}
    group by all
)

{{ liftwell.result_table('variants') }}
