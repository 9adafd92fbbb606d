{% test unique_rows(model, columns) %}
    select {{ columns | join(', ') }}
    from {{ model }}
    group by all
    having count(*) > 1
{% endtest %}

{% test reconciles(model) %}
    select source_type, feed, kind, experiment, metric, variant
    from {{ model }}
    group by all
    having
        max(rows_read) is distinct from max(rows_kept) + sum("rows")
        or max(visitors_read) is distinct from max(visitors_kept) + sum(visitors)
{% endtest %}
