{% set bins %}
    (select experiment, metric, unnest(histogram, recursive := true) from {{ ref('liftwell', 'inferred_priors') }})
{% endset %}
{{ liftwell.result_table(bins) }}
