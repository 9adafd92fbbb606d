-- One row per combination of variant and attributes in a stale experiment. Later steps carry only its number.
with combinations as (
    select
        * except (visitor_id, exposed_at),
        count(*) as row_count
    from {{ ref('liftwell', 'exposure_rows') }}
    group by all
),

variants as (
    select distinct
        status.experiment_key,
        variants.variant,
        variants.is_control
    from {{ ref('liftwell', 'experiment_variants') }} as variants
    inner join {{ ref('liftwell', 'experiment_status') }} as status on variants.experiment = status.experiment
)

select
    combinations.*,
    variants.is_control,
    cast(row_number() over (
        order by
            combinations.experiment_key, abs(combinations.timing), combinations.timing, combinations.variant nulls last
            {%- for _ in liftwell.planned('attributes', 'attribute') %},
            attribute_{{ loop.index }} nulls last
            {%- endfor %}
    ) as int) as kind_key,
    -- An undeclared variant is still something else that the visitor saw.
    case
        when combinations.timing = 0 and combinations.variant <> ''
            then cast(dense_rank() over (order by combinations.variant) as int)
    end as variant_seen,
    case
        when combinations.timing < 0 then 'before_start'
        when combinations.timing > 0 then 'after_end'
        when coalesce(combinations.variant, '') = '' then 'missing_variant'
        when variants.variant is null then 'undeclared_variant'
    end as reason
from combinations
left join variants on combinations.experiment_key = variants.experiment_key and combinations.variant = variants.variant
