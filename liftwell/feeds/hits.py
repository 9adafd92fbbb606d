"""What the vendors' adapters share: from one relation of hits to events, exposures and identities.

An adapter creates the relation `hits` from `hit_columns`, and calls `write_hits`.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from liftwell.definitions.feeds import VendorFeed
from liftwell.feeds import tables
from liftwell.feeds.exposure_rules import define_exposures, rule_columns
from liftwell.feeds.scratch import Scratch, rename, select_list
from liftwell.feeds.sources import CURRENCY_ADVICE, Converted, Source
from liftwell.feeds.tables import Column, Table
from liftwell.feeds.tables.text import NO_ID
from liftwell.sql import identifier, literal

Field = Callable[[str], str]  # a name in the vendor's terms -> SQL for its value

_OPTIONAL = ("value", "event_id", "visit_id", "user_id", "_left_out")
_OF_THE_EVENT = ("visitor_id", "event_at", "event_name", "value", "event_id", "visit_id", "user_id")


def named_fields(feed: VendorFeed) -> list[str]:
    """Return the vendor's columns that the feed's settings name."""
    in_rules = [name for rule in feed.exposure for name in (rule.column, rule.experiment_column) if name]
    return [*feed.columns.values(), *in_rules]


def hit_columns(
    source: Source,
    feed: VendorFeed,
    standard: dict[str, str],
    field: Field,
    exposure_field: Field | None = None,
) -> str:
    """Return the select list of `hits`: the adapter's `standard` columns, and those that the user named.

    `_left_out` is the reason why a hit does not count. Other names that start with `_` are not written out.
    `exposure_field` may return lists, for a hit that is in several experiments.
    """
    columns = {"file_row": "file_row"} | standard
    columns |= {name: "null::varchar" for name in _OPTIONAL if name not in columns}
    columns |= {ours: field(theirs) for ours, theirs in feed.columns.items()}
    columns |= rule_columns(feed.exposure, exposure_field or field)
    if source.replaced:
        columns["_left_out"] = literal(source.replaced)
    return select_list(columns)


def counted_hits(
    scratch: Scratch,
    source: Source,
    feed: VendorFeed,
    place: Callable[[int], str],
    unread: Mapping[str, int] | None = None,
) -> Table:
    """Return the hits that count. `unread` counts the file's rows that were not hits at all."""
    scratch.run("create view counted as from hits where _left_out is null")
    columns = [Column(name, identifier(name), kind) for name, kind, *_ in scratch.run("describe counted")]
    return Table(scratch, source.path, "counted", columns[1:], feed, place, left_out=dict(unread or {}))


def write_hits(hits: Table, feed: VendorFeed, folder: Path, events: str = "from kept") -> list[Converted]:
    """Write each kind that the feed yields. Where a hit is several events, `events` splits `kept`."""
    scratch = hits.scratch
    _refuse_mixed_currencies(hits, feed)
    scratch.run(f"create view kept as select {select_list(_typed(hits, feed))} from counted")
    renamed = {"event_name": rename("event_name", feed.event_names)}
    scratch.run(f"create view events as {events}")
    dropped = scratch.run("select _left_out, count(*) from hits where _left_out is not null group by all")
    written = [column for column, *_ in scratch.run("describe events") if not column.startswith("_")]
    query = f"select {select_list({column: identifier(column) for column in written} | renamed)} from events"
    converted = _write(scratch, "events", query, folder, Counter(hits.left_out) + Counter(dict(dropped)))
    outputs = [replace(converted, currencies=hits.currencies)]
    if feed.exposure:
        attributes = [column.name for column in hits.columns if _is_attribute(column.name)]
        query, left_out = define_exposures(scratch, feed, attributes)
        outputs.append(_write(scratch, "exposures", query, folder, left_out))
    if "identities" in feed.kinds:
        query = """
            select visitor_id as anonymous_id, user_id, min(event_at) as linked_at
            from kept where visitor_id <> user_id
            group by all
        """
        outputs.append(_write(scratch, "identities", query, folder, Counter()))
    return outputs


def order_id(transaction: str, otherwise: str) -> str:
    """An order that is sent twice, as when its page is reloaded, gets one event id and so counts once."""
    return f"coalesce('order:' || case when {transaction} not in {NO_ID} then {transaction} end, {otherwise})"


def _refuse_mixed_currencies(hits: Table, feed: VendorFeed) -> None:
    if any(column.name == "_currency" for column in hits.columns) and not {"value", "currency"} & set(
        feed.columns
    ):
        currency = "nullif(upper(_currency), '')"
        hits.require_one_currency(Column("currency", "_currency"), currency, CURRENCY_ADVICE)


def _is_attribute(name: str) -> bool:
    return not name.startswith("_") and name not in (*_OF_THE_EVENT, "experiment", "variant", "exposed_at")


def _typed(hits: Table, feed: VendorFeed) -> dict[str, str]:
    readers = dict.fromkeys(feed.columns, tables.as_found) | {
        "visitor_id": tables.as_id,
        "user_id": tables.as_id,
        "event_at": tables.as_time,
        "event_name": tables.as_text,
        "event_id": tables.as_text,
        "visit_id": tables.as_text,
        "value": tables.as_amount,
    }
    typed = {
        column.name: readers[column.name](hits, column) if column.name in readers else column.sql
        for column in hits.columns
    }
    if not feed.identities:
        return typed
    # A server's events, and those of a visitor who refused cookies, may have only the user's id.
    return typed | {"visitor_id": f"coalesce({typed['visitor_id']}, {typed['user_id']})"}


def _write(scratch: Scratch, kind: str, query: str, folder: Path, left_out: Counter[str]) -> Converted:
    rows = scratch.write(query, folder / f"{kind}.parquet")
    columns = {name: name for name, *_ in scratch.run(f"describe {query}")}
    return Converted(kind, f"{kind}.parquet", columns, rows, dict(sorted(left_out.items())))
