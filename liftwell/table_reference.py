"""Writes the table reference: `python -m liftwell.table_reference > docs/tables.md`."""

from collections.abc import Iterable

from liftwell.catalog import STAMP, Column, Table, history_table, result_tables, table_files, visitor_tables

_INTRODUCTION = """\
<!-- Generated from the models' YAML files: python -m liftwell.table_reference > docs/tables.md -->
# Tables

Each build publishes these tables to `results/liftwell.duckdb` and `results/TABLE.parquet`, and to
[PostgreSQL](postgres.md) if it is set up. The same descriptions are in the databases' comments and in `dbt docs`.
The tables of a feature that the workspace does not use are empty. A figure that cannot be computed is null.

Every published table ends with two more columns:
"""


def table_reference() -> str:
    sections: dict[str, list[Table]] = {"Experiments": []}
    for name, path in table_files().items():
        folder = path.parts[0]
        title = "Experiments" if folder == "results" else folder.replace("_", " ").capitalize()
        sections.setdefault(title, []).append(result_tables()[name])
    sections["History"] = [history_table()]
    sections["Visitors, with `publish_visitors: true`"] = list(visitor_tables().values())

    lines = [_INTRODUCTION, *_columns(STAMP), "", "| Topic | Tables |", "|---|---|"]
    for title, tables in sections.items():
        lines.append(f"| {title} | {', '.join(f'[{table.name}](#{table.name})' for table in tables)} |")
    for title, tables in sections.items():
        lines += ["", f"## {title}"]
        for table in tables:
            lines += ["", f"### {table.name}", "", table.description, "", *_columns(table.columns)]
    return "\n".join(lines) + "\n"


def _columns(columns: Iterable[Column]) -> list[str]:
    rows = [
        f"| `{column.name}` | {column.published_type} | {_cell(column.description)} |" for column in columns
    ]
    return ["| Column | Type | Meaning |", "|---|---|---|", *rows]


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


if __name__ == "__main__":
    print(table_reference(), end="")
