"""Reading the table, and settling what its rows mean."""

import unicodedata
from dataclasses import dataclass, field

from liftwell.analyze.request import Request
from liftwell.definitions.base import suggest
from liftwell.definitions.experiment import MAX_VARIANTS
from liftwell.errors import InputError
from liftwell.feeds import tables
from liftwell.feeds.contracts import CONTRACTS
from liftwell.feeds.names import fold, unused_name
from liftwell.feeds.scratch import Scratch, select_list
from liftwell.feeds.tables import Column, Table
from liftwell.sql import literal

_NO_VARIANT = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "\\N")
_NAMES_A_VISITOR = {f"{who}id" for who in ("visitor", "user", "customer", "player", "member", "client")}


@dataclass(frozen=True)
class Outcome:
    name: str
    column: str  # of `visitor_rows`
    is_flag: bool
    skips_blanks: bool
    lower_is_better: bool


@dataclass
class Visitors:
    """Describes the relation `visitor_rows`: file_row, visitor_id, variant, and the outcomes and segments."""

    variants: list[str]  # the control, then the others by name
    outcomes: list[Outcome]
    segments: dict[str, str]  # name -> column
    notes: list[str] = field(default_factory=list)


def read_visitors(scratch: Scratch, request: Request) -> Visitors:
    named = [request.variant, *request.metrics, *request.segments, *filter(None, [request.visitor])]
    table = tables.read_table(scratch, request.file, request.settings, named)
    notes = [
        f"Left out ({reason.replace('_', ' ')}): {rows:,} rows" for reason, rows in table.left_out.items()
    ]
    variant = table.require(request.variant)
    visitor = table.require(request.visitor) if request.visitor else _repeated_ids(table)
    if visitor and not request.visitor:
        notes.append(f"Values of '{visitor.name}' repeat, so it is taken as --visitor")
    columns = {
        "file_row": "file_row",
        "visitor_id": tables.as_id(table, visitor) if visitor else "file_row::varchar",
        "variant": _variant_sql(table, variant, request.control),
    }
    counted = f"{columns['variant']} is not null and {columns['visitor_id']} is not null"
    (unassigned,) = table.measure("count(*)", where=f"not ({counted})")
    if unassigned:
        notes.append(f"Left out (no variant or no visitor): {unassigned:,} rows")
    visitors = Visitors(_variants(table, variant, columns["variant"], request.control), [], {}, notes)
    lower = [table.require(name) for name in request.lower_is_better]
    metrics = list(dict.fromkeys(map(table.require, request.metrics)))
    if stray := next((column for column in lower if column not in metrics), None):
        raise InputError(f"--lower-is-better: '{stray.name}' is not given as a --metric")
    for column in metrics:
        is_flag = tables.is_flag(table, column)
        value = f"({tables.as_flag(table, column)})::double" if is_flag else tables.as_amount(table, column)
        table.refuse(column, f"isinf({value})", "is not a finite number.")
        has_blanks = _check_blanks(table, column, f"{counted} and {value} is null", request)
        name = unused_name(column.name, (outcome.name for outcome in visitors.outcomes))
        skips = has_blanks and request.blanks == "skip"
        visitors.outcomes.append(Outcome(name, f"c{len(columns)}", is_flag, skips, column in lower))
        columns[f"c{len(columns)}"] = value
    for column in dict.fromkeys(map(table.require, request.segments)):
        name = unused_name(column.name, [*visitors.segments, *CONTRACTS["exposures"].types])
        visitors.segments[name] = f"c{len(columns)}"
        columns[f"c{len(columns)}"] = tables.as_found(table, column)
    scratch.run(f"create table visitor_rows as select {select_list(columns)} from {table.relation}")
    if visitor:
        _check_repeats(table, visitor, visitors, request)
    return visitors


def _repeated_ids(table: Table) -> Column | None:
    """Rows of one person are not independent, and counting them as several would overstate the evidence."""
    ids = (column for column in table.columns if fold(column.name) in _NAMES_A_VISITOR)
    return next(
        (one for one in ids if table.measure(f"count({one.sql}) > count(distinct {one.sql})")[0]), None
    )


def _variant_sql(table: Table, column: Column, control: str) -> str:
    name = tables.as_text(table, column)
    missing = ", ".join(literal(word) for word in _NO_VARIANT if word != control)
    return f"case when {name} not in ({missing}) then {name} end"


def _variants(table: Table, column: Column, sql: str, control: str) -> list[str]:
    query = f"select distinct {sql} as name from {table.relation} where name is not null order by all"
    names = [name for (name,) in table.scratch.run(f"{query} limit {MAX_VARIANTS + 1}")]
    place = f"{table.path}, column '{column.name}'"
    if not 2 <= len(names) <= MAX_VARIANTS:
        count = f"over {MAX_VARIANTS:,}" if len(names) > 1 else len(names)
        raise InputError(f"{place}: a test needs 2 to {MAX_VARIANTS:,} variants, and this column has {count}")
    by_spelling: dict[str, str] = {}
    for name in names:
        if (other := by_spelling.setdefault(_spelling(name), name)) != name:
            raise InputError(f"{place}: {other!r} and {name!r} look like one variant. Spell it one way.")
    if _spelling(control) not in by_spelling:
        raise InputError(
            f"{place}: the control '{control}' is not among its values. {suggest(control, names)}"
        )
    return sorted(names, key=lambda name: _spelling(name) != _spelling(control))


def _spelling(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\0", "").split()).rstrip(".")


def _check_blanks(table: Table, column: Column, is_blank: str, request: Request) -> bool:
    if request.blanks is None:
        table.refuse(
            column,
            is_blank,
            "is no value. Add `--blanks zero` if that means none, as for spending, "
            "or `--blanks skip` if it means unknown, as for a survey.",
        )
    return table.has(is_blank)


def _check_repeats(table: Table, visitor: Column, visitors: Visitors, request: Request) -> None:
    """A conversion on any of a visitor's rows is a conversion. Other values could be parts or copies."""
    ((row, example, count),) = table.scratch.run("""
        select min(last_row), arg_min(visitor_id, last_row), count(*)
        from (
            select visitor_id, max(file_row) as last_row from visitor_rows
            where visitor_id is not null and variant is not null
            group by all having count(*) > 1
        )
    """)
    if not count:
        return
    if request.repeats is None and not all(outcome.is_flag for outcome in visitors.outcomes):
        raise InputError(
            f"{table.place(row)}, column '{visitor.name}': {example!r} has an earlier row too. Visitors with "
            f"several rows: {count:,}. Add `--repeats sum` to add up each one's rows, "
            "or `--repeats first` to use the first."
        )
    visitors.notes.append(
        f"Visitors with several rows: {count:,}. Each counts once, or not at all if in two variants"
    )
