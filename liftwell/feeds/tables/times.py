"""Dates and times, as people write them. A time that names no zone is in the scratch database's zone."""

from liftwell.feeds.tables.table import Column, Table, matches
from liftwell.sql import literal

# Databases write "no date" as the first or the last that they can hold.
_NO_TIME = r"(?i)na|#?n/a|nat|nan|null|none|\\n|(0000-00-00|0001-01-01|9999-12-31)([ T].*)?"
_ISO = r"[12]\d{3}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?(Z| UTC|[+-]\d\d(:?\d\d)?)?)?"
_NUMBER = r"\d+([.,]\d+)?([eE]\+?\d+)?"
_DAY_AND_MONTH = r"^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b"
_SHORT_YEAR = r"\d\d?[-/.]\d\d?[-/.]\d\d"
# Zone abbreviations are left unread: IST, CST and BST each name several zones.
_PARTS = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(.+?)"
    r"(?:(?:T|,? +| at )(\d\d?:\d\d)(:\d\d(?:[.,]\d+)?)?[ \x{202f}]?([ap]m)?"
    r" ?(?:(?:utc|gmt)?([+-]\d\d(?::?\d\d)?)|(z|utc|gmt)|([a-z]+/[a-z_/-]+))?)?$"
)
_PART_NAMES = "['day', 'minute', 'second', 'half', 'offset', 'utc', 'zone']"
_NAMED_MONTHS = [f"{order} %Y" for month in ("%b", "%B") for order in (f"%d {month}", f"{month} %d")]


def as_time(table: Table, column: Column) -> str:
    """Return SQL for the instant, as a timestamp with a zone."""
    if column.type == "TIMESTAMP WITH TIME ZONE":
        return column.sql
    if column.type == "DATE" or column.type.startswith("TIMESTAMP"):
        return f"({column.sql})::timestamp::timestamptz"
    value = column.text
    iso = f"case when {matches(value, _ISO)} then try_cast({value} as timestamptz) end"
    if not table.has(f"{value} is not null and {iso} is null"):
        return f"({value})::timestamptz"
    instant = f"""case
        when {matches(value, _ISO)} then try_cast({value} as timestamptz)
        when {matches(value, _NUMBER)} then {_from_number(value)}
        else {_from_words(value, _date_order(table, column))}
    end"""
    table.refuse(
        column,
        f"not {matches(value, _NO_TIME)} and {instant} is null",
        "is not a date or a time. Write it like 2025-03-01 14:30:00, with any zone as +01:00, "
        "or check `date_order`.",
    )
    return instant


def as_event_time(table: Table, column: Column) -> str:
    """Like `as_time`, but a date that is written with no time of day is that day's last moment."""
    instant, has_no_clock = as_time(table, column), rf"not regexp_matches({column.text}, ':|\d{{9}}')"
    if not column.is_text or not table.has(has_no_clock):
        return instant
    return f"""[
        if({has_no_clock} and ts = ts::date::timestamptz, (ts::date + 1)::timestamptz - interval 1 microsecond, ts)
        for ts in [{instant}]
    ][1]"""


def as_date(table: Table, column: Column) -> str:
    return column.sql if column.type == "DATE" else f"({as_time(table, column)})::date"


def _from_number(value: str) -> str:
    """Each way to write a time as a number has a range of its own, for the years from 1995 to 2099."""
    number = f"try_cast(replace({value}, ',', '.') as double)"
    exact = f"coalesce(case when {matches(value, '[0-9]+')} then try_cast({value} as hugeint) end, 0)"
    micros = f"case when {exact} > 0 then {exact} * 1000000 else ({number} * 1e6)::hugeint end"
    epochs = " ".join(
        f"when {number} between 7.9e8 * {scale} and 4.1e9 * {scale} "
        f"then timezone('UTC', make_timestamp(({micros} // {scale})::bigint))"
        for scale in ("1::bigint", "1000::bigint", "1000000::bigint", "1000000000::bigint")
    )
    # A spreadsheet counts days from the end of 1899, and its fractions are good to a millisecond.
    serial = f"timestamp '1899-12-30' + to_milliseconds(round({number} * 86400000)::bigint)"
    return f"""case
        {epochs}
        when {number} between 34700 and 73050 then ({serial})::timestamptz
        when {matches(value, "(19|20)[0-9]{6}([0-9]{4}|[0-9]{6})?([.]0)?")}
            then try_strptime(rpad(split_part({value}, '.', 1), 14, '0'), '%Y%m%d%H%M%S')::timestamptz
    end"""


def _from_words(value: str, order: str) -> str:
    numeric = "%d %m" if order == "dmy" else "%m %d"
    year_last = [f"{numeric} %Y", *_NAMED_MONTHS]
    words = r"trim(regexp_replace(part.day, '[-/., ]+', ' ', 'g'))"
    day = rf"""case
        when regexp_matches(part.day, '^[12]\d{{3}}\D') then try_strptime({words}, '%Y %m %d')
        when regexp_matches(part.day, '\D[12]\d{{3}}$') then try_strptime({words}, {year_last})
        when regexp_matches(part.day, '\D\d\d$') then try_strptime({words}, ['{numeric} %y', '%d %b %y'])
    end"""
    clock = """case
        when part.minute = '' then '00:00'
        when part.half = '' then part.minute
        else strftime(try_strptime(part.minute || ' ' || upper(part.half), '%I:%M %p'), '%H:%M')
    end || coalesce(nullif(replace(part.second, ',', '.'), ''), ':00')"""
    zone = "case when part.utc <> '' then 'Z' when part.zone <> '' then ' ' || part.zone else part.offset end"
    instant = f"try_cast(strftime({day}, '%Y-%m-%d ') || {clock} || {zone} as timestamptz)"
    # The one-element list names the parts, so that the pattern is matched once.
    return f"[{instant} for part in [regexp_extract({value}, {literal(_PARTS)}, {_PART_NAMES})]][1]"


def _date_order(table: Table, column: Column) -> str:
    """Return the declared order of day and month, or the one that the column's values prove."""
    if table.settings.date_order:
        return table.settings.date_order
    advice = "Set `date_order: dmy` or `date_order: mdy`."
    date = f"regexp_extract({column.text}, {literal(_DAY_AND_MONTH)})"
    first, mark, second = (
        f"regexp_extract({column.text}, {literal(_DAY_AND_MONTH)}, {n})" for n in (1, 2, 3)
    )
    table.refuse(column, matches(date, _SHORT_YEAR), f"has a two-digit year, so its order is open. {advice}")
    day_first, month_first = table.measure(
        f"count(*) filter ({first}::int > 12 or {mark} = '.' and {second}::int <= 12)",
        f"count(*) filter ({second}::int > 12)",
        where=f"{date} <> ''",
    )
    if not day_first and not month_first:
        table.refuse(
            column,
            f"try_cast({first} as int) <> try_cast({second} as int)",
            f"could have the day or the month first. {advice}",
        )
    return "mdy" if month_first > day_first else "dmy"
