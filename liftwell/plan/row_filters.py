"""Recognising metrics that only filter the events row by row, so that one scan can serve them all."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import duckdb

from liftwell.definitions.metric import EVENTS_PLACEHOLDER

Node = dict[str, Any]

_ROW_WISE = {
    "BETWEEN",
    "CASE",
    "CAST",
    "COLUMN_REF",
    "COMPARISON",
    "CONJUNCTION",
    "CONSTANT",
    "OPERATOR",
    "TYPE",
}
# Any other function could be a macro that reads a table, or give another answer tomorrow.
_PURE_FUNCTIONS = {
    *("abs", "ceil", "floor", "greatest", "least", "ln", "nullif", "round", "sqrt"),
    *("contains", "ends_with", "length", "lower", "regexp_matches", "starts_with", "trim", "upper"),
}
_CLOCKS = ("current_", "localtime")  # SQL spells these functions like columns
_PLAIN_SELECT_PARTS = {"type", "select_list", "from_table", "where_clause", "aggregate_handling"}
_KEYS = ("visitor_id", "event_at")


@dataclass(frozen=True)
class RowFilter:
    """`select visitor_id, event_at, <columns> from events where <condition>`."""

    condition: str
    columns: dict[str, str]
    event_names: list[str] | None = None  # when the condition only lists them
    by_name: tuple[str, ...] = ()  # the columns that call no function, and read nothing but the event's name


def as_row_filter(sql: str, session: duckdb.DuckDBPyConnection) -> RowFilter | None:
    """Take a query apart with DuckDB's own parser, or return None when it does anything more."""
    [(tree,)] = session.execute("select json_serialize_sql(?)", [sql]).fetchall()
    parsed = json.loads(tree)
    if parsed["error"] or len(parsed["statements"]) != 1:
        return None
    select = parsed["statements"][0]["node"]
    if not _reads_events_alone(select):
        return None
    columns = {_output_name(column): column for column in select["select_list"]}
    condition = select.get("where_clause")
    if len(columns) < len(select["select_list"]):
        return None
    if any(_column_read(columns.get(key, {})) != key for key in _KEYS):
        return None
    # A name that the select list introduces means nothing outside this query.
    aliases = {name for name, column in columns.items() if _column_read(column) != name} - {"value"}
    if not all(_is_row_wise(node, aliases) for node in _expressions([condition, *columns.values()])):
        return None

    def text(expression: Node) -> str:
        alone = select | {"select_list": [expression | {"alias": ""}], "where_clause": None}
        tree = json.dumps(parsed | {"statements": [parsed["statements"][0] | {"node": alone}]})
        [(query,)] = session.execute("select json_deserialize_sql(?)", [tree]).fetchall()
        return str(query[len("SELECT ") : query.rindex(" FROM ")])

    values = {name: text(column) for name, column in columns.items() if name in ("value", "denominator")}
    if not condition:
        return RowFilter("true", values)
    by_name = [name for name in values if _reads_only_the_name(columns[name]) and not _calls(columns[name])]
    return RowFilter(_step_by_step(condition, text), values, _event_names(condition), (*by_name,))


def _step_by_step(condition: Node, text: Callable[[Node], str]) -> str:
    """Spell `a and b` so that b is tried only where a holds: a cast may fail on other events' rows.

    A query of its own gets that from its filters. In a select list, DuckDB may work out any side of an `and` first.
    """
    if condition["type"] == "CONJUNCTION_OR":
        return f"({' or '.join(_step_by_step(part, text) for part in condition['children'])})"
    if condition["type"] != "CONJUNCTION_AND":
        return text(condition)
    parts = sorted(condition["children"], key=lambda part: (not _reads_only_the_name(part), _converts(part)))
    *guards, last = (_step_by_step(part, text) for part in parts)
    return "".join(f"case when {guard} then " for guard in guards) + last + " end" * len(guards)


def _reads_only_the_name(tree: Node) -> bool:
    return {_column_read(node) for node in _expressions(tree)} <= {None, "event_name"}


def _calls(tree: Node) -> bool:
    return any(node["class"] == "FUNCTION" for node in _expressions(tree))


def _converts(tree: Node) -> bool:
    return any(node["class"] == "CAST" or node.get("is_operator") for node in _expressions(tree))


def _event_names(condition: Node) -> list[str] | None:
    if condition["type"] == "COMPARE_EQUAL":
        column, *constants = condition["left"], condition["right"]
    elif condition["type"] == "COMPARE_IN":
        column, *constants = condition["children"]
    else:
        return None
    literals = [constant.get("literal", {}) for constant in constants]
    if _column_read(column) == "event_name" and all(literal.get("kind") == "STRING" for literal in literals):
        return sorted({literal["text"] for literal in literals})
    return None


def _is_set(part: Any) -> bool:
    return any(map(_is_set, part.values())) if isinstance(part, dict) else bool(part)


def _reads_events_alone(select: Node) -> bool:
    source = select.get("from_table", {})
    return (
        select["type"] == "SELECT_NODE"
        and {part for part, content in select.items() if _is_set(content)} <= _PLAIN_SELECT_PARTS
        and select["aggregate_handling"] == "STANDARD_HANDLING"
        and source.get("table_name") == EVENTS_PLACEHOLDER
        and not any(source.get(part) for part in ("sample", "column_name_alias", "at_clause"))
    )


def _column_read(expression: Node) -> str | None:
    names = expression.get("column_names", [])
    return names[0].lower() if len(names) == 1 else None


def _output_name(column: Node) -> str | None:
    return column["alias"].lower() if column.get("alias") else _column_read(column)


def _expressions(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict) and "class" in tree:
        yield tree
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _expressions(branch)


def _is_row_wise(expression: Node, aliases: set[str | None]) -> bool:
    if expression["class"] == "FUNCTION":
        return expression["is_operator"] or expression["function_name"].lower() in _PURE_FUNCTIONS
    if expression["class"] == "COLUMN_REF":
        name = _column_read(expression)
        return name is not None and name not in aliases and not name.startswith(_CLOCKS)
    return expression["class"] in _ROW_WISE
