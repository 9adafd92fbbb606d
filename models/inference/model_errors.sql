-- One row per experiment and predicted metric. A Python model cannot choose what it reads, so this view does.
{{ config(materialized='replaced_view') }}

{% if liftwell.plan('features').expected_revenue %}
select * from {{ ref('liftwell', 'metric_model_errors') }}
{% else %}
select
    '' as experiment,
    '' as metric,
    0e0 as model_error_sd,
    0e0 as neutral_margin,
    '' as note,
    '' as reason
where false
{% endif %}
