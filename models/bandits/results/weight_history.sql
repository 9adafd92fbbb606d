with weights as (
    select * from {{ ref('liftwell', 'experiment_variants') }}
    where experiment in (
        select declared.experiment from {{ ref('liftwell', 'declared_experiments') }} as declared
        where declared.is_bandit
    )
)

{{ liftwell.result_table('weights') }}
