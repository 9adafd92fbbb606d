"""A table that has been read, before its columns have their types."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from liftwell.definitions.base import suggest
from liftwell.definitions.feeds import FileSettings
from liftwell.errors import InputError
from liftwell.feeds.names import matching, snake_case
from liftwell.feeds.scratch import Scratch
from liftwell.sql import literal


@dataclass(frozen=True)
class Column:
    name: str  # as the file spells it
    sql: str
    type: str = "VARCHAR"

    @property
    def is_text(self) -> bool:
        return self.type == "VARCHAR"

    @property
    def is_float(self) -> bool:
        return self.type in ("DOUBLE", "FLOAT")

    @property
    def text(self) -> str:
        return self.sql if self.is_text else f"({self.sql})::varchar"

    @property
    def json(self) -> str:
        return self.sql if self.is_text else f"to_json({self.sql})"

    def inside(self, keys: list[str]) -> "Column":
        """Return a value within this column's JSON text or struct."""
        is_struct = self.type.startswith("STRUCT") and self.type.endswith(")")
        fields = dict(duckdb.sqltype(self.type).children) if is_struct else {}
        if keys[0] in fields:
            key, *deeper = keys
            child = Column(f"{self.name}.{key}", f"({self.sql})[{literal(key)}]", str(fields[key]))
            return child.inside(deeper) if deeper else child
        return Column(
            ".".join([self.name, *keys]), f"json_extract_string({self.json}, {json_pointer(*keys)})"
        )


@dataclass
class Table:
    scratch: Scratch
    path: Path
    relation: str  # has the columns, and `file_row`, which orders the rows
    columns: list[Column]
    settings: FileSettings
    place: Callable[[int], str]  # where a `file_row` is, for messages
    point_is_usual: bool = True  # whether this kind of file writes 1.234 for a little more than one
    left_out: dict[str, int] = field(default_factory=dict)
    currencies: dict[str, str] = field(default_factory=dict)  # by column, of those that were typed

    def find(self, name: str) -> Column | None:
        """Return the column of this name. `order.total` also finds a value within a nested column."""
        positions = matching(name, (column.name for column in self.columns))
        if len(positions) > 1:
            raise InputError(
                f"{self.path}: {len(positions)} columns are called '{name}'. Rename all but one."
            )
        if positions:
            return self.columns[positions[0]]
        outer, *keys = name.split(".")
        nested = self.find(outer) if keys else None
        return nested.inside(keys) if nested else None

    def require(self, name: str, advice: str = "") -> Column:
        column = self.find(name)
        if column is None:
            nearest = suggest(name, (column.name for column in self.columns))
            raise InputError(f"{self.path}: there is no column '{name}'. {nearest} {advice}".rstrip())
        return column

    def measure(self, *aggregates: str, where: str = "true") -> tuple[Any, ...]:
        return self.scratch.run(f"select {', '.join(aggregates)} from {self.relation} where {where}")[0]

    def has(self, condition: str) -> bool:
        return bool(self.scratch.run(f"select 1 from {self.relation} where {condition} limit 1"))

    def refuse(self, column: Column, condition: str, cause: str) -> None:
        """Stop at the first row that meets `condition`, naming the place, the value and the cause."""
        row, value, count = self.measure(
            "min(file_row)", f"arg_min({column.text}, file_row)", "count(*)", where=condition
        )
        if count:
            shown = "a blank" if value is None else repr(value[:80])
            others = f" There are {count:,} such rows." if count > 1 else ""
            raise InputError(f"{self.place(row)}, column '{column.name}': {shown} {cause}{others}")

    def require_one_currency(self, column: Column, currency: str, advice: str) -> None:
        """`currency` is SQL for a row's, or null. It is noted, to be compared with the feed's other files."""
        [first] = self.measure(f"arg_min({currency}, file_row)")
        if first:
            cause = f"is in another currency than the rows before it. {advice}"
            self.refuse(column, f"{currency} <> {literal(first)}", cause)
            self.currencies[snake_case(column.name)] = first


def json_pointer(*keys: str) -> str:
    return literal("".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys))


def matches(sql: str, pattern: str) -> str:
    """SQL for whether a whole value fits a regular expression."""
    return f"regexp_full_match({sql}, {literal(pattern)})"
