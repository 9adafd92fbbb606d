-- Means and covariances per experiment, metric, variant and period: overall, by segment, and cumulative by date.
-- Products are summed about the arm's final means, so a mean that dwarfs the spread costs no digits.
{{ config(materialized='by_experiment', meta={'in_batches': true}) }}
{% set pairs = liftwell.moment_pairs() %}
{% set sums = ['units', 'visitors', 'nonzero_units', 'sum_y', 'sum_w', 'sum_x', 'sum_z'] %}
{% for pair in pairs %}{% do sums.append('sum_' ~ pair) %}{% endfor %}

with spans as (
    select
        spans.*,
        slots.experiment_key,
        slots.arm_key,
        slots.group_key
    from {{ ref('liftwell', 'span_moments') }} as spans
    inner join {{ ref('liftwell', 'slots') }} as slots
        on spans.slot_key = slots.slot_key and {{ liftwell.is_stale('slots.experiment_key') }}
),

arms as (
    select
        spans.arm_key,
        spans.metric_key,
        names.experiment_key,
        names.experiment,
        names.metric,
        names.variant,
        names.period,
        metrics.last_date,
        min(spans.date) as first_date
        {%- for a in 'ywxz' %},
        sum(spans.sum_{{ a }}) filter (where spans.next_date is null)
        / sum(spans.units) filter (where spans.next_date is null) as centre_{{ a }}
        {%- endfor %}
    from spans
    inner join {{ ref('liftwell', 'slot_metrics') }} as names using (experiment_key, slot_key, metric_key)
    inner join {{ ref('liftwell', 'experiment_metrics') }} as metrics
        on names.experiment = metrics.experiment and names.metric = metrics.metric
    group by all
),

centred as (
    select
        spans.*,
        arms.last_date
        {%- for a, b in pairs %},
        deviation_{{ a }}{{ b }}
        + units * (sum_{{ a }} / units - centre_{{ a }}) * (sum_{{ b }} / units - centre_{{ b }}) as sum_{{ a }}{{ b }}
        {%- endfor %}
    from spans
    inner join arms using (arm_key, metric_key)
),

by_group as (
    select
        experiment_key,
        arm_key,
        metric_key,
        group_key,
        max(max_y) as max_y
        {%- for name in sums %},
        sum({{ name }}) as {{ name }}
        {%- endfor %}
    from centred
    where next_date is null
    group by all
),

overall as (
    select
        arm_key,
        metric_key,
        max(max_y) as max_y
        {%- for name in sums %},
        sum({{ name }}) as {{ name }}
        {%- endfor %}
    from by_group
    group by all
),

by_segment as (
    select
        by_group.arm_key,
        by_group.metric_key,
        segments.dimension,
        segments.segment
        {%- for name in sums %},
        sum({{ name }}) as {{ name }}
        {%- endfor %}
    from by_group
    inner join {{ ref('liftwell', 'kind_segments') }} as segments
        on by_group.experiment_key = segments.experiment_key and by_group.group_key = segments.kind_key
    group by all
),

-- A span joins the trend on its date, and leaves it on its next_date.
daily_changes as (
    select
        arm_key,
        metric_key,
        case when signs.sign = 1 then date else next_date end as date
        {%- for name in sums %},
        sum(signs.sign * {{ name }}) as {{ name }}
        {%- endfor %}
    from centred
    cross join (values (1), (-1)) as signs (sign)
    where signs.sign = 1 or next_date is not null
    group by all
),

calendar as (
    select
        arm_key,
        metric_key,
        {{ liftwell.dates_between('first_date', 'last_date - 1') }} as date
    from arms
),

by_date as (
    select
        arm_key,
        metric_key,
        date
        {%- for name in sums %},
        sum({{ name }}) over so_far as {{ name }}
        {%- endfor %}
    from calendar
    left join daily_changes using (arm_key, metric_key, date)
    window so_far as (partition by arm_key, metric_key order by date)
),

-- The overall row comes twice: with no date, and as the trend's last day.
slices as (
    select
        overall.*,
        null as dimension,
        null as segment,
        case when copies.is_dated then arms.last_date end as date
    from overall
    inner join arms using (arm_key, metric_key)
    cross join (values (false), (true)) as copies (is_dated)
    union all
    select
        arm_key,
        metric_key,
        null as max_y,
        {{ sums | join(', ') }},
        dimension,
        segment,
        null as date
    from by_segment
    union all
    select
        arm_key,
        metric_key,
        null as max_y,
        {{ sums | join(', ') }},
        null as dimension,
        null as segment,
        date
    from by_date
),

deviations as (
    select
        arms.* except (arm_key, metric_key),
        slices.*
        {%- for a, b in pairs %},
        sum_{{ a }}{{ b }} - units * (sum_{{ a }} / units - centre_{{ a }}) * (sum_{{ b }} / units - centre_{{ b }})
            as deviation_{{ a }}{{ b }}
        {%- endfor %}
        {%- for a in 'ywxz' %},
        -- What rounding alone could leave is no spread at all.
        deviation_{{ a }}{{ a }} <= 1e-12 * sum_{{ a }}{{ a }} + units * pow(1e-13 * sum_{{ a }} / units, 2)
        and abs(deviation_{{ a }}{{ a }}) < cast('inf' as double)
        {{- ' or nonzero_units = 0' if a == 'y' }} as is_constant_{{ a }}
        {%- endfor %}
    from slices
    inner join arms using (arm_key, metric_key)
)

select
    experiment_key,
    experiment,
    metric,
    variant,
    period,
    date,
    dimension,
    segment,
    max_y,
    cast(units as bigint) as units,
    cast(visitors as bigint) as visitors,
    cast(nonzero_units as bigint) as nonzero_units,
    case when nonzero_units = 0 then 0 else sum_y / units end as mean_y,
    sum_w / units as mean_w,
    sum_x / units as mean_x,
    sum_z / units as mean_z
    {%- for a, b in pairs %},
    case when is_constant_{{ a }} or is_constant_{{ b }} then 0 else deviation_{{ a }}{{ b }} end
    / nullif(units - 1, 0) as cov_{{ a }}{{ b }}
    {%- endfor %}
from deviations
