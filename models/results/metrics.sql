with metrics as (
    select
        metric,
        type as metric_type,
        description,
        lower_is_better,
        in_points,
        harm_margin,
        cap,
        count(*) as experiments,
        count(*) filter (where role = 'primary') as primary_experiments
    from {{ ref('liftwell', 'planned_metrics') }}
    where experiment in (select declared.experiment from {{ ref('liftwell', 'declared_experiments') }} as declared)
    group by all
)

{{ liftwell.result_table('metrics') }}
