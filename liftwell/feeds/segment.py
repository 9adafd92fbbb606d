"""Exports of Segment's warehouse tables, each in a file or a folder with the table's name."""

import re
from pathlib import Path

from liftwell.definitions.feeds import ExposureRule, VendorFeed
from liftwell.feeds import tables
from liftwell.feeds.hits import counted_hits, hit_columns, named_fields, order_id, write_hits
from liftwell.feeds.names import snake_case
from liftwell.feeds.scratch import open_scratch
from liftwell.feeds.sources import Converted, Source, find_files
from liftwell.sql import literal

_CALLS = {"pages": "page_view", "screens": "screen_view", "identifies": "identify", "aliases": "alias"}
_NOT_EVENTS = ("users", "groups", "accounts")
_SHARD = re.compile(r"(^|_)(part_)?\d{4,}.*|^(part|data|export)(_.*\d.*)?$")
_COLUMNS = (
    *("id", "anonymous_id", "previous_id", "user_id", "timestamp", "received_at", "event"),
    *("revenue", "total", "value", "order_id", "path", "context_page_path", "context_session_id"),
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
    """`tracks` repeats every event without its properties, so it is told which have their own table."""
    names = {path: _table_name(path) for path in find_files(root, feed.path, tables.SUFFIXES)}
    own_tables = tuple(sorted(set(names.values())))
    return [
        Source(path, context=own_tables if name == "tracks" else ())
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

        table = _table_name(source.path)
        call = next((event for name, event in _CALLS.items() if table.endswith(name)), table)
        event = f"coalesce({first('event')}, {literal(call)})"
        is_order = f"{event} in ('order_completed', 'completed_order')"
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
            "visit_id": first("context_session_id"),
            "user_id": first("user_id"),
            "page": first("path", "context_page_path"),
        }
        if source.context:
            own_tables = ", ".join(map(literal, source.context))
            standard["_left_out"] = f"case when {event} in ({own_tables}) then 'read_from_own_table' end"
        feed = feed.model_copy(update={"exposure": feed.exposure or (_EXPERIMENT_VIEWED,)})
        scratch.run(
            f"create table hits as select {hit_columns(source, feed, standard, field)} from {raw.relation}"
        )
        return write_hits(counted_hits(scratch, source, feed, raw.place, raw.left_out), feed, folder)


def _table_name(path: Path) -> str:
    """`pages.csv`, `pages_2025-03-01.csv` and `pages/day=2025-03-01/part-0.parquet` all belong to `pages`."""
    candidates = (
        path.name.partition(".")[0],
        *(name for name in reversed(path.parent.parts) if "=" not in name),
    )
    names = (_SHARD.sub("", snake_case(candidate)) for candidate in candidates)
    return next((name for name in names if name and not name.isdigit()), "")
