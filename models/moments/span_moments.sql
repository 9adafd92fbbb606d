-- The moments of the unit states that hold over the same days. This is the last large scan.
-- Spark would repeat it for each use of a view.
{{ config(materialized='table' if target.type == 'spark' else 'replaced_view') }}

with everyone as (
    select
        summed_under as slot_key,
        date,
        next_date,
        count(*) as units,
        cast(sum(visitors) as bigint) as visitors
    from {{ ref('liftwell', 'unit_outcomes') }}
    where {{ liftwell.is_stale() }} and metric_key = {{ liftwell.no_metric_key() }}
    group by all
),

-- Most states of most metrics are all zeros, and it is enough to know how many.
active as (
    {% for variables in ('yx', 'ywxz') %}
    select
        metric_key,
        summed_under as slot_key,
        date,
        next_date,
        count(*) as units,
        count(nullif(y, 0)) as nonzero_units,
        max(abs(y)) as max_y
        {%- for a in 'ywxz' %},
        {{ 'sum(' ~ a ~ ')' if a in variables else 'null' }} as sum_{{ a }}
        {%- endfor %}
        {%- for a, b in liftwell.moment_pairs() %},
        {{ 'covar_pop(' ~ a ~ ', ' ~ b ~ ')' if a in variables and b in variables else 'null' }}
            as spread_{{ a }}{{ b }}
        {%- endfor %}
    from {{ ref('liftwell', 'unit_outcomes') }}
    where
        {{ liftwell.is_stale() }}
        and {{ 'not' if 'w' not in variables }} has_denominator
        and ({{ variables | join(' <> 0 or ') }} <> 0)
    group by all
    {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    metrics.metric_key,
    everyone.*,
    coalesce(active.nonzero_units, 0) as nonzero_units,
    coalesce(active.max_y, 0) as max_y
    {%- for a in 'ywxz' %},
    coalesce(active.sum_{{ a }}, {{ 0 if a in 'yx' else 'if(metrics.has_denominator, 0, everyone.units)' }})
        as sum_{{ a }}
    {%- endfor %}
    {%- for a, b in liftwell.moment_pairs() %},
    coalesce(
        active.units * active.spread_{{ a }}{{ b }}
        + active.sum_{{ a }} / active.units * (1 - active.units / everyone.units) * active.sum_{{ b }},
        0
    ) as deviation_{{ a }}{{ b }}
    {%- endfor %}
from everyone
cross join {{ liftwell.plan_rows('metrics', 'metric_key int, has_denominator boolean') }} as metrics
left join active
    on
        metrics.metric_key = active.metric_key
        and everyone.slot_key = active.slot_key
        and everyone.date = active.date
        and everyone.next_date is not distinct from active.next_date
