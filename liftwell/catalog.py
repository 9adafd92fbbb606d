"""The published tables, as their YAML files describe them to dbt.

Every model in a results/ folder is published. dbt docs, database comments and docs/tables.md share this source.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from liftwell.package import PACKAGE_ROOT

MODELS = PACKAGE_ROOT / "models"


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str
    description: str

    @property
    def is_list(self) -> bool:
        """Few BI tools read lists, so they are published as JSON text."""
        return self.data_type.endswith("[]")

    @property
    def published_type(self) -> str:
        return "varchar" if self.is_list else self.data_type


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]

    def stamped(self) -> "Table":
        """Return the table as it is published."""
        return replace(self, columns=self.columns + STAMP)


STAMP = (
    Column("build_id", "varchar", "The build that published the row: dbt's invocation id."),
    Column("as_of", "timestamp", "How far that build's data is complete, in UTC."),
)


@cache
def table_files() -> dict[str, Path]:
    """Return each result model's SQL file, relative to models/."""
    files = sorted(MODELS.glob("**/results/*.sql"), key=lambda path: path.stem)
    return {path.stem: path.relative_to(MODELS) for path in files}


@cache
def result_tables() -> dict[str, Table]:
    models = {
        model["name"]: model for path in MODELS.glob("**/results/*.yml") for model in _read(path)["models"]
    }
    return {name: _table(models[name]) for name in table_files()}


@cache
def history_table() -> Table:
    """The one table that the publisher makes itself."""
    return _table(_read(MODELS / "publishing" / "verdict_history.yml")["sources"][0]["tables"][0])


@cache
def visitor_tables() -> dict[str, Table]:
    """These hold ids, and are published only with `publish_visitors: true`."""
    return {model["name"]: _table(model) for model in _read(MODELS / "visitors" / "visitors.yml")["models"]}


def _read(path: Path) -> Any:
    return yaml.load(path.read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _table(node: dict[str, Any]) -> Table:
    columns = [
        Column(each["name"], each["data_type"], each["description"].strip()) for each in node["columns"]
    ]
    return Table(node["name"], node["description"].strip(), tuple(columns))
