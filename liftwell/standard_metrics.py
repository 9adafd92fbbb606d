"""The ready-made metrics, which users copy into their workspace and then own."""

import re
from pathlib import Path

from liftwell.definitions.base import read_definition, suggest
from liftwell.definitions.metric import Metric, read_metric
from liftwell.definitions.settings import Settings
from liftwell.errors import InputError
from liftwell.feeds.names import snake_case
from liftwell.package import PACKAGE_ROOT
from liftwell.workspace import SETTINGS_FILE


def standard_metrics() -> dict[str, Metric]:
    """A metric that is `listed_only` belongs to one story of the demo, and is of no use elsewhere."""
    paths = sorted((PACKAGE_ROOT / "models" / "metrics").glob("[!_]*.sql"))
    metrics = (read_metric(path, path.name) for path in paths)
    return {metric.name: metric for metric in metrics if not metric.options.listed_only}


def notes(metric: Metric) -> list[str]:
    """Return the comment that opens a metric's file: what it measures, then what it needs."""
    return re.findall(r"^-- (.*)", metric.source.partition("{{")[0], re.MULTILINE)


def add_metric(root: Path, name: str, new_name: str | None = None) -> tuple[Path, Metric]:
    """Copy a ready-made metric, never over a file that is there."""
    library = standard_metrics()
    metric = library.get(snake_case(name))
    if metric is None:
        raise InputError(f"There is no ready-made metric '{name}'. {suggest(name, library)}")
    if new_name is not None and (not new_name or snake_case(new_name) != new_name):
        raise InputError(f"--as: '{new_name}' must be in lower snake case, like sign_up_rate")
    if not (root / SETTINGS_FILE).is_file():
        raise InputError(f"{root} holds no {SETTINGS_FILE}. Make a workspace with `liftwell init`")
    folder = root / read_definition(root / SETTINGS_FILE, Settings).metrics_path
    path = folder / f"{new_name or metric.name}.sql"
    if taken := next(folder.rglob(path.name), None):
        raise InputError(f"{taken} already exists. Give the copy another name with --as")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(metric.source, encoding="utf-8")
    return path, metric
