{#
    The variant of a visitor or cluster: null outside the traffic share, or without an id. It agrees with
    liftwell.assignment.assign_variant. Digests are compared as text, which every engine does alike.
#}
{% macro assign_variant(id, experiment, variants, traffic_share=1) -%}
    {%- set weights = variants | dictsort(case_sensitive=true) | selectattr(1, 'gt', 0) | list -%}
    {%- if not weights or variants.values() | min < 0 -%}
        {{ exceptions.raise_compiler_error('assign_variant: the weights must be 0 or more, and one above 0') }}
    {%- elif not 0 < traffic_share <= 1 -%}
        {{ exceptions.raise_compiler_error('assign_variant: the traffic share must be above 0 and at most 1') }}
    {%- endif -%}
    {%- set unit = 'cast(' ~ id ~ ' as string)' -%}
    case
        when coalesce({{ unit }}, '') = '' then null
        when not {{ liftwell.draws_under(experiment ~ ':share:', unit, traffic_share) }} then null
        {%- for variant, _ in weights %}
        {%- set share = weights[:loop.index] | sum(attribute=1) / weights | sum(attribute=1) %}
        when {{ liftwell.draws_under(experiment ~ ':variant:', unit, share) }} then {{ liftwell.text(variant) }}
        {%- endfor %}
    end
{%- endmacro %}

{% macro draws_under(salt, unit, share) -%}
    {%- if share >= 1 -%}
        true
    {%- else -%}
        (md5({{ liftwell.text(salt) }} || {{ unit }}) < '{{ "%08x" | format((share * 16 ** 8) | int) }}')
    {%- endif -%}
{%- endmacro %}
