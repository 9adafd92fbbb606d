-- One row per file or model, name, day and fault: how many rows, and a checksum of them.
-- A file is summarised once; later builds take its rows from this table's last version.
{% set files = ref('liftwell', 'feed_files') %}
{% set known = 'part in (select part from ' ~ this ~ ' where part is not null)' %}
{% set reuses = liftwell.has_last_version()
    and run_query('select count(*) from ' ~ files ~ ' where ' ~ known)[0][0] %}

select
    cast(null as string) as part,
    cast(null as int) as feed,
    cast(null as string) as kind,
    cast(null as string) as experiment,
    cast(null as string) as variant,
    cast(null as string) as event_name,
    cast(null as date) as day,
    cast(null as string) as fault,
    cast(null as bigint) as row_count,
    cast(null as timestamp) as last_at,
    cast(null as decimal(38, 0)) as checksum
where false

{% if reuses %}
union all
select * from {{ this }}
where part in (select files.part from {{ files }} as files)
{% endif %}

{% for input in liftwell.feed_inputs(file_filter='not ' ~ known if reuses else 'true') %}
{% set keys = liftwell.feed_keys(input.kind) %}
{% set time = 'cast(' ~ (keys.time or 'null') ~ ' as timestamp)' %}
{% set time = liftwell.local_to_utc(time) if keys.time == 'date' else time %}
{% set names = input.columns | list | sort %}
{# The types count too: 100 and 1.00 have one hash. #}
{% set quoted, layout = [], [] %}
{% for name in names %}
    {% do quoted.append(liftwell.identifier(name)) %}
    {% do layout.extend([name, input.columns[name][1]]) %}
{% endfor %}
union all
select
    {{ liftwell.part_of_row(input.parts) if input.parts else 'null' }} as part,
    {{ input.feed }} as feed,
    '{{ input.kind }}' as kind,
    {{ 'experiment, variant' if input.kind == 'exposures' else 'null as experiment, null as variant' }},
    {{ 'event_name' if input.kind == 'events' else 'null as event_name' }},
    day,
    fault,
    row_count,
    last_at,
    checksum
from (
    select
        _origin,
        {{ {'exposures': 'experiment, variant,', 'events': 'event_name,'}.get(input.kind, '') }}
        {{ liftwell.local_date(time) }} as day,
        {{ liftwell.is_past_as_of(time) }} as is_past_as_of,
        {{ liftwell.row_fault(keys) }} as fault,
        count(*) as row_count,
        max({{ time }}) as last_at,
        {{ liftwell.checksum([liftwell.text(layout | join(','))] + quoted) }} as checksum
    from ({{ liftwell.conformed(input, names, liftwell.file_position() if input.parts else 0) }}) as delivered
    group by all
) as summary
{% endfor %}
