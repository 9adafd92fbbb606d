with weights as (
    select variants.*
    from {{ ref('liftwell', 'experiment_variants') }} as variants
    inner join {{ ref('liftwell', 'declared_experiments') }} as experiments using (experiment)
    cross join {{ ref('liftwell', 'data_reach') }} as reach
    where experiments.is_bandit and variants.starts_at < reach.ends_at
)

{{ liftwell.result_table('weights') }}
