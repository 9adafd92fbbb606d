"""Recognising the user's models whose rows follow from the models that they `ref`, and from nothing else.

While those are unchanged, a build need not read such a model to learn that it is unchanged too.
"""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import duckdb
import jinja2
from jinja2 import nodes

from liftwell.workspace import Workspace

_FOLDERS = ("audiences", "store_metrics", "trial_features")
_REFERRED = "liftwell_ref"
_DBT_MACROS = {"date_trunc", "dateadd", "datediff"}
_SOURCES = {"BASE_TABLE", "EMPTY", "EXPRESSION_LIST", "JOIN", "SUBQUERY"}
# A date function is consistent except on zoned times, and the zone is part of every fingerprint. `age` passes for
# one, but can read the clock. The names that are added have no stability: they are macros, or syntax.
_PURE_FUNCTIONS = """
    select function_name from duckdb_functions() where stability = 'CONSISTENT' and function_name <> 'age'
    union values ('date_add'), ('if'), ('nullif'), ('split_part'), ('unnest')
"""
# SQL spells the first two kinds of function like columns; the last is the column of feed_reach that is a clock.
_CLOCKS = ("current_", "localtime", "limit_at")


def pure_models(workspace: Workspace, skipped: Collection[str]) -> list[str]:
    """Return the names of the pure metrics, audiences, store metrics and trial features, and of their helpers."""
    root = workspace.root
    folders = [root / workspace.settings.metrics_path, *(root / "models" / name for name in _FOLDERS)]
    paths = [path for folder in folders for path in folder.rglob("[!.]*.sql") if path.stem not in skipped]
    queries = {path.stem: sql for path in paths if (sql := _without_jinja(path))}
    if not queries:
        return []
    with duckdb.connect(config={"threads": 1}) as session:
        functions = {name for (name,) in session.execute(_PURE_FUNCTIONS).fetchall()}
        trees = {
            name: json.loads(tree)
            for name, sql in queries.items()
            for (tree,) in session.execute("select json_serialize_sql(?)", [sql]).fetchall()
        }
    return sorted(
        name for name, tree in trees.items() if not tree["error"] and _is_pure(tree, {_REFERRED}, functions)
    )


def _without_jinja(path: Path) -> str | None:
    """Return SQL that reads the same things, or None when the Jinja could give other SQL tomorrow."""
    try:
        body = jinja2.Environment().parse(path.read_text(encoding="utf-8-sig")).body
        if all(isinstance(statement, nodes.Output) for statement in body):
            return "".join(_stand_in(node) for statement in body for node in statement.iter_child_nodes())
    except (OSError, UnicodeDecodeError, jinja2.TemplateSyntaxError, nodes.Impossible):
        pass  # dbt reports a file that it cannot use
    return None


def _stand_in(node: nodes.Node) -> str:
    match node:
        case nodes.TemplateData(data=text):
            return text
        case nodes.Call(node=nodes.Name(name="config")):
            return ""
        case nodes.Call(node=nodes.Name(name="ref"), args=names) if all(name.as_const() for name in names):
            return _REFERRED
        case nodes.Call(node=nodes.Getattr(node=nodes.Name(name="dbt"), attr=macro)) if macro in _DBT_MACROS:
            arguments = [*node.args, *(keyword.value for keyword in node.kwargs)]
            return f"concat({', '.join(str(argument.as_const()) for argument in arguments)})"
    raise nodes.Impossible


def _is_pure(tree: Any, tables: set[str], functions: set[str]) -> bool:
    """`tables` are the names in scope. Any other is a table or file that dbt knows nothing of."""
    if isinstance(tree, list):
        return all(_is_pure(branch, tables, functions) for branch in tree)
    if not isinstance(tree, dict):
        return True
    for cte in tree.get("cte_map", {}).get("map", []):
        if not _is_pure(cte["value"], tables, functions):
            return False
        tables = tables | {cte["key"].lower()}
    if tree.get("sample") or not _reads_only(tree, tables, functions):
        return False
    return _is_pure([branch for part, branch in tree.items() if part != "cte_map"], tables, functions)


def _reads_only(node: dict[str, Any], tables: set[str], functions: set[str]) -> bool:
    is_qualified = any(node.get(part) for part in ("schema", "catalog", "schema_name", "catalog_name"))
    if "function_name" in node:
        return node["function_name"].lower() in functions and node.get("schema", "") in ("", "main")
    if "table_name" in node:
        return node["table_name"].lower() in tables and not is_qualified
    if "column_names" in node:
        return not node["column_names"][-1].lower().startswith(_CLOCKS)
    is_source = "sample" in node and "modifiers" not in node
    return not is_source or node["type"] in _SOURCES
