-- One row per exposure kind and attribute. A blank value is null.
{{ config(materialized='replaced_view') }}
{% set exposures, kinds = ref('liftwell', 'exposures'), ref('liftwell', 'exposure_kinds') %}
{% set columns = liftwell.columns_of(exposures) if liftwell.is_built(exposures) else {} %}

select
    experiment_key,
    kind_key,
    '' as attribute,
    '' as value,
    false as is_number
from {{ kinds }}
where false
{% for attribute in liftwell.planned('attributes', 'attribute') %}
{% set is_number = attribute in columns and liftwell.is_number(columns[attribute][1]) %}
union all
select
    experiment_key,
    kind_key,
    {{ liftwell.text(attribute) }} as attribute,
    {% if is_number %}
    nullif(regexp_replace({{ liftwell.respelled('attribute_' ~ loop.index) }}, '[.]0+$', ''), 'nan') as value,
    {% else %}
    nullif({{ liftwell.trimmed('attribute_' ~ loop.index) }}, '') as value,
    {% endif %}
    {{ is_number | lower }} as is_number
from {{ kinds }}
where reason is null
{% endfor %}
