-- The moments of the unit states that hold over the same days. This is the last large scan.
-- Outcomes are kept apart by slot, for the segments; earlier states, which only the trend reads, by arm.
-- Spark would repeat it for each use of a view.
{{ config(materialized='table' if target.type == 'spark' else 'replaced_view') }}

{% for variables in ('yx', 'ywxz') %}
select
    metric_key,
    case when next_date is null then slot_key else arm_key end as slot_key,
    date,
    next_date,
    count(*) as units,
    {{ 'cast(sum(visitors) as bigint)' if 'w' in variables else 'count(*)' }} as visitors,
    count(nullif(y, 0)) as nonzero_units,
    max(abs(y)) as max_y
    {%- for a in 'ywxz' %},
    {{ 'sum(' ~ a ~ ')' if a in variables else 'cast(count(*) as double)' }} as sum_{{ a }}
    {%- endfor %}
    {%- for a, b in liftwell.moment_pairs() %},
    {{ 'covar_pop(' ~ a ~ ', ' ~ b ~ ')' if a in variables and b in variables else 0 }} as spread_{{ a }}{{ b }}
    {%- endfor %}
from {{ ref('liftwell', 'unit_outcomes') }}
where {{ liftwell.is_stale() }} and {{ 'not' if 'w' not in variables }} has_denominator
group by all
{{ 'union all' if not loop.last }}
{% endfor %}
