"""Exports of Segment's warehouse tables, each in a file or a folder with the table's name."""

import re
from pathlib import Path

from liftwell.definitions.feeds import ExposureRule, VendorFeed
from liftwell.feeds import tables
from liftwell.feeds.hits import counted_hits, hit_columns, named_fields, order_id, write_hits
from liftwell.feeds.names import snake_case
from liftwell.feeds.scratch import open_scratch
from liftwell.feeds.sources import Converted, Source, find_files
from liftwell.feeds.streams import format_suffix
from liftwell.feeds.tables import Column
from liftwell.sql import literal

_CALLS = {"pages": "page_view", "screens": "screen_view", "identifies": "identify", "aliases": "alias"}
_ORDERS = ("order_completed", "completed_order")
_NOT_EVENTS = ("users", "groups", "accounts")
# What BigQuery, Redshift, Snowflake and Spark add to the name of each file of an export.
_SHARD = re.compile(r"(^|_)(part_)?\d{4,}.*|_?\d{3,}(_part_\d+)?$|(_\d+)+$|^(part|data|export)(_.*\d.*)?$")
# In BigQuery, Segment's own advice is to read each table through its view.
_VIEW = re.compile(f"({'|'.join(('tracks', 'experiment_viewed', *_CALLS, *_ORDERS, *_NOT_EVENTS))})_view$")
_COLUMNS = (
    *("id", "anonymous_id", "previous_id", "user_id", "timestamp", "received_at", "event"),
    *("revenue", "total", "value", "currency", "order_id", "path", "context_page_path", "context_session_id"),
    *("experiment_name", "experiment_id", "variation_name", "variation_id"),
)
# In Segment's specification for A/B tests. A name is used where there is one, and the id otherwise.
_SPECIFIED = {
    "*experiment": ("experiment_name", "experiment_id"),
    "*variant": ("variation_name", "variation_id"),
}
_EXPERIMENT_VIEWED = ExposureRule(
    column="*variant", experiment_column="*experiment", event="experiment_viewed"
)


def find_sources(feed: VendorFeed, root: Path) -> list[Source]:
    """Each source's context is its table's name, then the other tables that it must not repeat."""
    names = {path: _table_name(path) for path in find_files(root, feed.path, tables.SUFFIXES)}
    prefix = _schema_prefix(set(names.values()))
    names = {path: name.removeprefix(prefix) for path, name in names.items()}
    present = set(names.values())
    with_orders = present & {"tracks", *_ORDERS}
    return [
        Source(path, context=(name, *sorted((present if name == "tracks" else with_orders) - {name})))
        for path, name in names.items()
        if name not in _NOT_EVENTS
    ]


def convert(source: Source, feed: VendorFeed, _timezone: str, folder: Path) -> list[Converted]:
    with open_scratch(folder, "UTC", source.path) as scratch:
        raw = tables.read_table(
            scratch, source.path, feed, [*_COLUMNS, *named_fields(feed)], keep_others=False
        )
        raw.require("id", "Is this a table of Segment's?")

        def first(*names: str) -> str:
            found = [tables.as_text(raw, column) for name in names if (column := raw.find(name))]
            return f"coalesce({', '.join([*found, 'null::varchar'])})"

        def field(name: str) -> str:
            """Each table has its own properties, so a column may well be absent."""
            return first(*_SPECIFIED.get(name, (name,)))

        table, *others = source.context
        call = _CALLS.get(table, table)
        event = literal(call) if table in _CALLS else f"coalesce({first('event')}, {literal(call)})"
        is_order = f"{event} in {_ORDERS}"
        if others and table not in ("tracks", *_ORDERS):
            raw.refuse(
                Column("event", event),
                is_order,
                f"is in `{others[0]}` too. Name the file after its table, so that the order counts once.",
            )
        amount = first("value", "revenue")
        time = raw.find("timestamp") or raw.require("received_at")
        standard = {
            "visitor_id": first("previous_id", "anonymous_id") if call == "alias" else first("anonymous_id"),
            "event_at": f"coalesce({time.text}, {first('received_at')})",
            "event_name": f"case when {is_order} then 'purchase' else {event} end",
            # On other events `value` is any property of that name, and need not be a number.
            "value": f"""case
                when {is_order} then {first("revenue", "total", "value")}
                when try_cast({amount} as double) is not null then {amount}
            end""",
            "event_id": order_id(f"case when {is_order} then {first('order_id')} end", first("id")),
            "_currency": f"case when {is_order} then {first('currency')} end",
            "visit_id": first("context_session_id"),
            "user_id": first("user_id"),
            "page": first("path", "context_page_path"),
        }
        if table == "tracks" and others:
            # `tracks` repeats every event, without its properties.
            own_tables = ", ".join(map(literal, others))
            standard["_left_out"] = f"case when {event} in ({own_tables}) then 'read_from_own_table' end"
        feed = feed.model_copy(update={"exposure": feed.exposure or (_EXPERIMENT_VIEWED,)})
        scratch.run(
            f"create table hits as select {hit_columns(source, feed, standard, field)} from {raw.relation}"
        )
        return write_hits(counted_hits(scratch, source, feed, raw.place, raw.left_out), feed, folder)


def _table_name(path: Path) -> str:
    """`pages.csv`, `pages_2025-03-01.csv` and `pages/day=2025-03-01/part-0.parquet` all belong to `pages`."""
    stem = path.name[: path.name.lower().rfind(format_suffix(path))]
    candidates = (
        stem,
        *(name for name in reversed(path.parent.parts) if "=" not in name),
    )
    names = (_VIEW.sub(r"\1", _SHARD.sub("", snake_case(candidate))) for candidate in candidates)
    return next((name for name in names if name and not name.isdigit()), "")


def _schema_prefix(names: set[str]) -> str:
    """Return `shop_` when the tables are named like `shop_tracks` and `shop_order_completed`."""
    calls = ("tracks", *_CALLS)
    prefixes = sorted(
        name.removesuffix(call) for name in names for call in calls if name.endswith(f"_{call}")
    )
    return next((prefix for prefix in prefixes if all(name.startswith(prefix) for name in names)), "")
