{#
    Tests of a `published` table. They are declared on the model behind it, because dbt would give them a host
    project's model of the same name, and names like `exclusions` are common.
#}
{% test unique_rows(model, published, columns) %}
    select {{ columns | join(', ') }}
    from {{ published }}
    group by all
    having count(*) > 1
{% endtest %}

{% test reconciles(model, published) %}
    select source_type, feed, kind, experiment, metric, variant
    from {{ published }}
    group by all
    having
        max(rows_read) is distinct from max(rows_kept) + sum("rows")
        or max(visitors_read) is distinct from max(visitors_kept) + sum(visitors)
{% endtest %}
