"""What Adobe's columns mean."""

import re
from collections.abc import Callable
from pathlib import Path

from liftwell.definitions.feeds import VendorFeed
from liftwell.errors import InputError
from liftwell.feeds.adobe import lists, lookups
from liftwell.feeds.adobe.deliveries import Delivery
from liftwell.feeds.adobe.loading import DeliveryReader
from liftwell.feeds.hits import counted_hits, hit_columns, named_fields, order_id, write_hits
from liftwell.feeds.scratch import Scratch, open_scratch
from liftwell.feeds.sources import Converted, Source
from liftwell.feeds.tables import Column, Table
from liftwell.feeds.tables.table import matches

_TIMES = ("post_cust_hit_time_gmt", "cust_hit_time_gmt", "hit_time_gmt")
_VARIABLE = re.compile(r"(evar|prop|mvvar)\d+|tnt")
_LIST_VARIABLE = re.compile(r"post_mvvar\d|(post_)?mvvar\d_instances")
_LIST_DELIMITER = "--**--"


class _Columns:
    """Hands out a delivery's columns, any of which may be absent, and remembers which were asked for."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._by_name = {column.name: column for column in table.columns}
        self.used: dict[str, Column] = {}

    def first(self, *names: str) -> Column | None:
        name = next((name for name in names if name in self._by_name), None)
        return self.used.setdefault(name, self._by_name[name]) if name else None

    def processed(self, name: str) -> str:
        """Prefer the `post_` column: the value after rules, persistence and currency conversion."""
        column = self.first(f"post_{name}", name)
        return column.sql if column else "null::varchar"

    def named(self, name: str) -> str:
        column = self._table.require(name)
        self.used[column.name] = column
        if column.name not in lookups.BY_COLUMN:
            return column.sql
        codes = lookups.BY_COLUMN[column.name].removesuffix(".tsv")
        label = f"select codes.label from {codes} as codes where codes.code = {column.sql}"
        return f"coalesce(({label}), {column.sql})"

    def listed(self, name: str) -> str:
        """A list variable gives each of its values, since a hit may be in several experiments."""
        is_list = _LIST_VARIABLE.fullmatch(name.lower())
        return f"string_split({self.named(name)}, '{_LIST_DELIMITER}')" if is_list else self.named(name)


def convert(source: Source, feed: VendorFeed, timezone: str, folder: Path) -> list[Converted]:
    with open_scratch(folder, timezone, source.path) as scratch:
        reader = DeliveryReader(scratch, source.path, Delivery.of((source.path, *source.companions)), feed)
        if not reader.hit_files:
            return []
        raw = reader.open({name.lower() for name in named_fields(feed)} & set(lookups.BY_COLUMN))
        columns = _Columns(raw)
        selected = hit_columns(source, feed, _standard(columns, source.path), columns.named, columns.listed)
        reader.load(columns.used)
        _check_numbers(raw, columns.used)
        scratch.run(f"create view hits as select {selected} from raw")
        hits = counted_hits(scratch, source, feed, raw.place)
        return write_hits(hits, feed, folder, lists.split_into_events(hits))


def sample_variables(scratch: Scratch, source: Source, feed: VendorFeed, rows: int) -> str | None:
    """Return a query of `visitor, name, value` for the columns that could hold a variant."""
    reader = DeliveryReader(scratch, source.path, Delivery.of((source.path, *source.companions)), feed)
    if not reader.hit_files:
        return None
    raw = reader.open(coded=())
    columns = _Columns(raw)
    names = {column.name.removeprefix("post_") for column in raw.columns}
    variables = [columns.processed(name) for name in sorted(names) if _VARIABLE.fullmatch(name)]
    visitor = f"{columns.processed('visid_high')} || {columns.processed('visid_low')}"
    if not variables:
        return None
    reader.load(columns.used)
    sample = f"select {visitor} as visitor, {', '.join(variables)} from raw limit {rows}"
    values = f"unpivot ({sample}) on columns(* exclude (visitor)) into name name value value"
    return f"select visitor, name, unnest(string_split(value, '{_LIST_DELIMITER}')) as value from ({values})"


def _standard(columns: _Columns, path: Path) -> dict[str, str]:
    of = columns.processed
    if not (columns.first("post_visid_high", "visid_high") and columns.first("post_visid_low", "visid_low")):
        raise InputError(f"{path}: the feed needs the columns post_visid_high and post_visid_low")
    visitor = f"{of('visid_high')} || '-' || {of('visid_low')}"
    visit_parts = f"{of('visit_num')}, {of('visit_start_time_gmt')}"
    visit = f"case when coalesce({visit_parts}) is not null then concat_ws('-', {visitor}, {visit_parts}) end"
    page = f"coalesce({of('pagename')}, {of('page_url')})"
    time = _time(columns, path)
    standard = {
        "visitor_id": visitor,
        "event_at": time,
        "event_name": _kind_of_hit(of("page_event"), page),
        "event_id": _hit_id(columns, f"{visitor}, {visit_parts}, {time}, {page}"),
        "visit_id": visit,
        "page": page,
        "_left_out": _exclusion(of),
        "_event_list": of("event_list"),
        "_product_list": of("product_list"),
        "_is_duplicate": f"coalesce({of('duplicate_purchase')} = '1', false)",
        # Where Adobe has marked the repeats itself, its word stands.
        "_order_id": "null::varchar"
        if columns.first("duplicate_purchase")
        else order_id(of("purchaseid"), "null"),
    }
    if country := columns.first("geo_country"):
        standard["country"] = country.sql
    if device := columns.first("mobile_id"):
        standard["device"] = f"case when {device.sql} <> '0' then 'mobile' else 'desktop' end"
    return standard


def _hit_id(columns: _Columns, content: str) -> str:
    """An id that a hit keeps when it is delivered again in another file."""
    of = columns.processed
    if columns.first("hitid_high") and columns.first("hitid_low"):
        parts = f"{of('hitid_high')}, {of('hitid_low')}, {of('visit_num')}, {of('visit_page_num')}"
        return f"case when {of('hitid_low')} is not null then concat_ws('-', {parts}) end"
    # Without hit ids, a hit is known by what it holds. Alike hits within one file are all real.
    others = ", ".join(map(of, ("visit_page_num", "page_event", "event_list", "product_list", "purchaseid")))
    alike = f"hash({content}, {others})"
    return f"{alike} || '-' || row_number() over (partition by {alike}, file_index order by file_row)"


def _time(columns: _Columns, path: Path) -> str:
    """Prefer the hit's own time to that of its arrival. The feed does not name the zone of `date_time`."""
    seconds = [f"nullif({column.sql}::bigint, 0)" for name in _TIMES if (column := columns.first(name))]
    if seconds:
        return f"to_timestamp(coalesce({', '.join(seconds)}))"
    if local := columns.first("date_time"):
        return local.sql
    raise InputError(f"{path}: the feed needs one of the columns {', '.join(_TIMES)} and date_time")


def _kind_of_hit(page_event: str, page: str) -> str:
    return f"""case
        when coalesce({page_event}, '0') = '0' and {page} is not null then 'page_view'
        when {page_event} in ('100', '10') then 'custom_link'
        when {page_event} in ('101', '11') then 'download_link'
        when {page_event} in ('102', '12') then 'exit_link'
        else 'hit'
    end"""


def _exclusion(of: Callable[[str], str]) -> str:
    return f"""case
        when {of("exclude_hit")} <> '0' then 'excluded_hit'
        when {of("hit_source")} in ('5', '7', '8', '9') then 'uploaded_data'
        when {of("customer_perspective")} <> '0' then 'background_hit'
    end"""


def _check_numbers(raw: Table, used: dict[str, Column]) -> None:
    """Catch columns that have shifted against their headers, and ids that a spreadsheet has rounded."""
    digits = dict.fromkeys(("visid_high", "visid_low", "hitid_high", "hitid_low"), 20)
    digits |= {"cust_hit_time_gmt": 10, "hit_time_gmt": 10, "exclude_hit": 3}
    for name, column in used.items():
        if most := digits.get(name.removeprefix("post_")):
            raw.refuse(
                column,
                "not " + matches(column.sql, f"[0-9]{{1,{most}}}"),
                "is not what Adobe writes here. The file went through a spreadsheet, "
                f"or {lookups.HEADERS} belongs to another delivery.",
            )
