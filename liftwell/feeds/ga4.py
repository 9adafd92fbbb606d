"""The Google Analytics 4 export to BigQuery, as nested Parquet or JSON Lines."""

import re
from contextlib import nullcontext
from pathlib import Path

from liftwell.definitions.feeds import VendorFeed
from liftwell.feeds import tables
from liftwell.feeds.hits import counted_hits, hit_columns, named_fields, order_id, write_hits
from liftwell.feeds.scratch import Scratch, file_literal, open_scratch
from liftwell.feeds.sources import Converted, Source, find_files
from liftwell.feeds.tables import Column, Table
from liftwell.sql import identifier, literal

_TABLE = re.compile(r"events_(intraday_|fresh_)?(\d{8})")
_REPLACED_BY = {"intraday_": ("fresh_", ""), "fresh_": ("",), "": ()}
_USER_TABLE = re.compile(r"(^|/)(pseudonymous_)?users_\d{8}")
# Their parameter `value` is in the buyer's currency, and that of an app store may be in millionths.
_PAYMENTS = "^(refund|in_app_purchase|app_store_.*)$"
_KEYED = ("event_params", "user_properties")
_SLOTS = ("string_value", "int_value", "float_value", "double_value")
_KEYED_TYPE = f"struct(key varchar, value struct({', '.join(f'{slot} varchar' for slot in _SLOTS)}))[]"
# One parameter may sit in a different slot from one event to the next.
_MERGED_SLOTS = f"coalesce({', '.join(f'entry.value.{slot}::varchar' for slot in _SLOTS)})"
# Events have no id. Two that agree in all of these are one event, exported twice.
_IDENTIFYING = (
    "event_timestamp",
    "event_params",
    "event_bundle_sequence_id",
    "batch_page_id",
    "batch_ordering_id",
    "batch_event_index",
    "ecommerce",
    "items",
)


def find_sources(feed: VendorFeed, root: Path) -> list[Source]:
    """Of a property's tables for one day, only the most finished counts."""
    files = find_files(root, feed.path, (".parquet", *tables.JSON_SUFFIXES))
    names = {file: f"{file.parent.name}/{file.name}" for file in files}
    found = {file: _TABLE.search(name) for file, name in names.items() if not _USER_TABLE.search(name)}
    present = {(_property_of(file), *table.groups("")) for file, table in found.items() if table}
    sources = []
    for file, table in found.items():
        stage, day = table.groups("") if table else ("", "")
        is_replaced = any((_property_of(file), later, day) in present for later in _REPLACED_BY[stage])
        sources.append(Source(file, replaced="intraday_of_finished_day" if is_replaced else None))
    return sources


def _property_of(file: Path) -> tuple[str, ...]:
    return tuple(re.findall(r"analytics_\d+", str(file)))


def convert(source: Source, feed: VendorFeed, _timezone: str, folder: Path) -> list[Converted]:
    with open_scratch(folder, "UTC", source.path) as scratch:
        raw = _open(scratch, source.path, feed)

        def field(name: str) -> str:
            outer, _, key = name.partition(".")
            return _keyed(raw.require(outer).sql, key) if outer in _KEYED else raw.require(name).text

        def optional(name: str) -> str:
            return field(name) if raw.find(name.partition(".")[0]) else "null::varchar"

        def of_order(sql: str) -> str:
            return f"case when event_name = 'purchase' then {sql} end"

        content = f"hash({', '.join(column.sql for name in _IDENTIFYING if (column := raw.find(name)))})"
        revenue = f"{optional('ecommerce.purchase_revenue_in_usd')}, {optional('ecommerce.purchase_revenue')}"
        amount = f"""coalesce(
            {of_order(f"coalesce({revenue})")},
            case when regexp_matches(event_name, '{_PAYMENTS}') then {optional("event_value_in_usd")} end,
            {optional("event_params.value")}
        )"""
        standard = {
            "visitor_id": field("user_pseudo_id"),
            "event_at": f"timezone('UTC', make_timestamp({raw.require('event_timestamp').sql}::bigint))",
            "event_name": field("event_name"),
            "value": f"try_cast({amount} as double)",
            "event_id": order_id(of_order(optional("ecommerce.transaction_id")), f"{content}::varchar"),
            "visit_id": f"{field('user_pseudo_id')} || '-' || {optional('event_params.ga_session_id')}",
            "user_id": optional("user_id"),
            "page": optional("event_params.page_location"),
            "device": optional("device.category"),
            "country": optional("geo.country"),
            "category": of_order(optional("items.0.item_category")),
        }
        is_json = not tables.is_parquet(source.path)
        with tables.naming_malformed_json(source.path, scratch.text) if is_json else nullcontext():
            scratch.run(f"create table hits as select {hit_columns(source, feed, standard, field)} from raw")
        hits = counted_hits(scratch, source, feed, raw.place)
        hits.refuse(
            Column("event_timestamp", "event_at::varchar"), "event_at is null", "is not a GA4 event's time."
        )
        return write_hits(hits, feed, folder)


def sample_variables(scratch: Scratch, source: Source, feed: VendorFeed, rows: int) -> str | None:
    """Return a query of `visitor, name, value` for the parameters and properties that could hold a variant."""
    raw = _open(scratch, source.path, feed)
    queries = [
        f"""
        select user_pseudo_id as visitor, '{name}.' || entry.key as name, {_MERGED_SLOTS} as value
        from (select user_pseudo_id, unnest({name}) as entry from (from raw limit {rows}))
        """
        for name in _KEYED
        if raw.find(name)
    ]
    return " union all ".join(queries) or None


def _open(scratch: Scratch, path: Path, feed: VendorFeed) -> Table:
    """JSON is read straight into the export's types, since its records are large."""
    if tables.is_parquet(path):
        return tables.read_table(scratch, path, feed, ())
    others = ("user_pseudo_id", "user_id", "event_name", "event_value_in_usd", "device", "geo", *_IDENTIFYING)
    types = {name.partition(".")[0]: "VARCHAR" for name in (*others, *named_fields(feed))}
    types |= dict.fromkeys(_KEYED, _KEYED_TYPE) | {"event_timestamp": "BIGINT"}
    declared = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in types.items())
    text = file_literal(tables.copy_as_utf8(scratch, path, feed))
    scratch.run(f"""
        create view raw as
        select *, row_number() over () as file_row
        from read_json({text}, columns = {{{declared}}}, format = 'auto', hive_partitioning = false)
    """)
    columns = [Column(name, identifier(name), kind) for name, kind in types.items()]
    return Table(scratch, path, "raw", columns, feed, lambda row: f"{path}, record {row}")


def _keyed(entries: str, key: str) -> str:
    return f"[{_MERGED_SLOTS} for entry in {entries} if entry.key::varchar = {literal(key)}][1]"
