"""The published tables: every model in a results/ folder, as the YAML file beside it describes it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from liftwell.package import PACKAGE_ROOT


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]


@cache
def table_files() -> dict[str, Path]:
    """Return each published table's YAML file, relative to models/."""
    models = PACKAGE_ROOT / "models"
    files = sorted(models.glob("**/results/*.sql"), key=lambda path: path.stem)
    return {path.stem: path.relative_to(models).with_suffix(".yml") for path in files}


@cache
def published_tables() -> dict[str, Table]:
    return {name: _read_table(PACKAGE_ROOT / "models" / path) for name, path in table_files().items()}


def _read_table(path: Path) -> Table:
    [model] = yaml.load(path.read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))["models"]
    columns = [
        Column(each["name"], each["data_type"], each["description"].strip()) for each in model["columns"]
    ]
    return Table(model["name"], model["description"].strip(), tuple(columns))
