-- One row per exposure kind and dimension. A multivariate cell is the dimension '', with its levels as JSON.
{{ config(materialized='by_experiment') }}

with experiments as (
    select * from {{ ref('liftwell', 'keyed_experiments') }}
    where is_stale
),

dimensions as (
    select
        experiments.experiment_key,
        experiments.max_segment_values,
        coalesce(dimensions.dimension = experiments.bandit_dimension, false) as is_for_bandit,
        dimensions.*
    from {{ liftwell.plan_rows('dimensions', 'experiment string, dimension string, position int, attribute string') }}
        as dimensions
    inner join experiments on dimensions.experiment = experiments.experiment
),

attributes as (
    select
        attributes.*,
        counts.visitors
    from {{ ref('liftwell', 'kind_attributes') }} as attributes
    inner join {{ ref('liftwell', 'exposure_counts') }} as counts
        on attributes.experiment_key = counts.experiment_key and attributes.kind_key = counts.kind_key
    where counts.reason is null
),

numbers as (
    select
        experiment_key,
        attribute,
        value,
        cast(value as double) as number,
        sum(visitors) as visitors
    from attributes
    where is_number and value is not null
    group by all
),

-- A number with more than ten values goes into quarters of the visitors. Equal values stay together.
quarters as (
    select
        *,
        floor(
            4 * (sum(visitors) over (partition by experiment_key, attribute order by number) - visitors)
            / sum(visitors) over (partition by experiment_key, attribute)
        ) as quarter
    from numbers
    qualify count(*) over (partition by experiment_key, attribute) > 10
),

bins as (
    select
        experiment_key,
        attribute,
        value,
        min_by(value, number) over bin || ' to ' || max_by(value, number) over bin as label
    from quarters
    window bin as (partition by experiment_key, attribute, quarter)
),

labelled as (
    select
        attributes.experiment_key,
        attributes.kind_key,
        attributes.visitors,
        dimensions.dimension,
        dimensions.max_segment_values,
        {{ liftwell.joined(
            liftwell.ordered_list("coalesce(bins.label, attributes.value, 'unknown')", 'dimensions.position'), ' x '
        ) }} as segment
    from attributes
    inner join dimensions
        on attributes.experiment_key = dimensions.experiment_key and attributes.attribute = dimensions.attribute
    left join bins
        on
            attributes.experiment_key = bins.experiment_key
            and attributes.attribute = bins.attribute
            and attributes.value = bins.value
            -- Bins move from build to build, and a flag service knows only the values.
            and not dimensions.is_for_bandit
    group by all
),

-- A value that has had weights of its own stays apart, however rare it becomes.
served as (
    select distinct
        experiments.experiment_key,
        experiments.bandit_dimension as dimension,
        variants.segment,
        true as was_served
    from {{ ref('liftwell', 'experiment_variants') }} as variants
    inner join experiments on variants.experiment = experiments.experiment
),

sized as (
    select
        *,
        sum(visitors) over (partition by experiment_key, dimension, segment) as segment_visitors
    from labelled
    left join served using (experiment_key, dimension, segment)
)

select
    experiment_key,
    kind_key,
    dimension,
    case
        when
            segment = 'unknown'
            or was_served
            or dense_rank() over (partition by experiment_key, dimension order by segment_visitors desc, segment asc)
            <= max_segment_values
            then segment
        else 'other'
    end as segment
from sized

{% if liftwell.plan('features').multivariate %}
union all

select
    experiment_key,
    kind_key,
    '' as dimension,
    coalesce(cast(to_json(levels) as string), 'null') as segment
from {{ ref('liftwell', 'kind_levels') }}
{% endif %}
