"""Snowplow events: the enriched stream's TSV, or an export of the warehouse table."""

import re
from pathlib import Path

from liftwell.definitions.feeds import VendorFeed
from liftwell.feeds import tables
from liftwell.feeds.headerless import copy_columns
from liftwell.feeds.hits import counted_hits, hit_columns, named_fields, order_id, write_hits
from liftwell.feeds.names import fold, snake_case
from liftwell.feeds.scratch import Scratch, file_literal, open_scratch
from liftwell.feeds.snowplow_fields import ENRICHED_FIELDS
from liftwell.feeds.sources import Converted, Source, find_files
from liftwell.feeds.streams import open_bytes
from liftwell.feeds.tables import Column, Table
from liftwell.sql import literal

_ACTION = "unstruct_event_com_snowplowanalytics_snowplow_ecommerce_snowplow_ecommerce_action"
_TRANSACTION = "contexts_com_snowplowanalytics_snowplow_ecommerce_transaction"
_ATOMIC = (
    *("event_id", "event", "event_name", "domain_userid", "domain_sessionid", "user_id"),
    *(
        "derived_tstamp",
        "collector_tstamp",
        "se_action",
        "se_value",
        "tr_orderid",
        "tr_total",
        "tr_total_base",
        "tr_currency",
        "base_currency",
    ),
    *("page_urlpath", "geo_country"),
)
_SELF_DESCRIBING = re.compile(r"(contexts|unstruct_event)_(\w+?)(?:_\d+){0,3}(?:\.(.+))?")
_FOLDED_SCHEMA = """
    regexp_replace(lower(json_extract_string(one, 'schema')), '^iglu:|/jsonschema/.*|[^a-z0-9]', '', 'g')
"""


def find_sources(feed: VendorFeed, root: Path) -> list[Source]:
    return [Source(path) for path in find_files(root, feed.path, (*tables.SUFFIXES, ".gz"))]


def convert(source: Source, feed: VendorFeed, _timezone: str, folder: Path) -> list[Converted]:
    with open_scratch(folder, "UTC", source.path) as scratch:
        raw = _open(scratch, source.path, feed)
        raw.require("event_id")

        def optional(name: str) -> str:
            if values := _self_describing(raw, name):
                return f"({values})[1]"
            column = raw.find(name)
            return tables.as_text(raw, column) if column else "null::varchar"

        def field(name: str) -> str:
            return optional(name) if _self_describing(raw, name) else tables.as_text(raw, raw.require(name))

        name = f"coalesce({optional('event_name')}, {optional('event')})"
        is_order = f"""case {name}
            when 'transaction' then true
            when 'snowplow_ecommerce_action' then {optional(f"{_ACTION}.type")} = 'transaction'
        end"""
        revenue = ", ".join(map(optional, ("tr_total_base", "tr_total", f"{_TRANSACTION}.revenue")))
        order = f"coalesce({optional('tr_orderid')}, {optional(f'{_TRANSACTION}.transaction_id')})"
        time = raw.find("derived_tstamp") or raw.require("collector_tstamp")
        standard = {
            "visitor_id": optional("domain_userid"),
            "event_at": f"coalesce({time.text}, {optional('collector_tstamp')})",
            "event_name": f"""case
                when {is_order} then 'purchase'
                when {name} in ('event', 'struct') then coalesce({optional("se_action")}, {name})
                else {name}
            end""",
            "value": f"case when {is_order} then coalesce({revenue}) else {optional('se_value')} end",
            "event_id": order_id(f"case when {is_order} then {order} end", field("event_id")),
            "_currency": f"""case
                when {optional("tr_total_base")} is not null then {optional("base_currency")}
                when {is_order} then coalesce({optional("tr_currency")}, {optional(f"{_TRANSACTION}.currency")})
            end""",
            "visit_id": optional("domain_sessionid"),
            "user_id": optional("user_id"),
            "page": optional("page_urlpath"),
            "country": optional("geo_country"),
        }
        selected = hit_columns(
            source, feed, standard, field, lambda name: _self_describing(raw, name) or field(name)
        )
        scratch.run(f"create table hits as select {selected} from {raw.relation}")
        return write_hits(counted_hits(scratch, source, feed, raw.place, raw.left_out), feed, folder)


def _open(scratch: Scratch, path: Path, feed: VendorFeed) -> Table:
    wanted = [*_ATOMIC, *(name.partition(".")[0] for name in named_fields(feed))]
    with open_bytes(path) as stream:
        first_row = stream.read(1 << 16).partition(b"\n")[0].lower()
    if tables.is_parquet(path) or (
        first_row and (b"\t" not in first_row or b"collector_tstamp" in first_row)
    ):
        versionless = [re.sub(r"(_\d+){1,3}$", "", name) for name in wanted]
        return tables.read_table(
            scratch, path, feed, [*versionless, _ACTION, _TRANSACTION], keep_others=False
        )
    kept = {"contexts", "unstruct_event", *(name.lower() for name in wanted)}
    if any(name.startswith("contexts_") for name in kept):
        kept.add("derived_contexts")
    loaded = [name for name in ENRICHED_FIELDS if name in kept]
    copy = scratch.folder / "enriched.parquet"
    with open_bytes(path) as stream:
        copy_columns(
            stream,
            str(path),
            copy,
            names=ENRICHED_FIELDS,
            wanted=loaded,
            encoding=feed.encoding or "utf-8",
            has_escapes=False,
        )
    scratch.run(
        f"create view raw as select *, file_row_number as file_row from read_parquet({file_literal(copy)})"
    )
    columns = [Column(name, name) for name in loaded]
    return Table(scratch, path, "raw", columns, feed, lambda row: f"{path}, row {row + 1}")


def _self_describing(raw: Table, name: str) -> str | None:
    """Return SQL for a list of the values of `contexts_SCHEMA.key`, in any version of the schema."""
    parts = _SELF_DESCRIBING.fullmatch(name)
    if not parts or not parts[3]:
        return None
    kind, schema, keys = parts[1], fold(parts[2]), parts[3].split(".")
    path = "[*]" if kind == "contexts" else ""  # an event has many contexts, and one body

    def listed(document: str, root: str) -> str:
        found = f"json_extract({document}, '{root}{path}')"
        return found if path else f"[{found}]"

    entities = []
    for column in raw.columns:
        own = _SELF_DESCRIBING.fullmatch(column.name.lower())
        if own and (own[1], fold(own[2])) == (kind, schema):
            entities.append(listed(column.json, "$"))
        elif column.name.removeprefix("derived_") == kind:
            wrapped = listed(column.json, "$.data")
            entities.append(
                f"[json_extract(one, 'data') for one in {wrapped} if {_FOLDED_SCHEMA} = {literal(schema)}]"
            )
    if not entities:
        return None
    # BigQuery and the lakes hold a schema's keys in snake case, and the stream and Snowflake as it spells them.
    spellings = dict.fromkeys(tuple(map(respell, keys)) for respell in (str, snake_case, _camel_case))
    value = f"coalesce({', '.join(Column(name, 'entity').inside(list(one)).sql for one in spellings)})"
    return f"[{value} for entity in flatten([{', '.join(entities)}]) if entity is not null]"


def _camel_case(key: str) -> str:
    return re.sub("_([a-z])", lambda letter: letter[1].upper(), key)
