"""A workspace: a dbt project's folder with liftwell.yml, and everything declared in it."""

import os
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from liftwell.definitions.base import D, read_definition, suggest, validate
from liftwell.definitions.experiment import NETWORK, Experiment
from liftwell.definitions.metric import Metric, MetricOptions, read_metric
from liftwell.definitions.pilots import Pilot
from liftwell.definitions.settings import Settings
from liftwell.definitions.values import to_utc
from liftwell.errors import InputError
from liftwell.stored import read_stored_table

SETTINGS_FILE = "liftwell.yml"
MAX_DEFINITIONS = 5_000
MAX_METRICS = 500


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Settings
    experiments: dict[str, Experiment]
    pilots: dict[str, Pilot]
    metrics: dict[str, Metric]

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def cache(self) -> Path:
        """Holds only what a build can make again."""
        return self.root / ".liftwell"

    @property
    def planning_tables(self) -> dict[str, Path]:
        """What `liftwell plan` and `liftwell validate` last found, which every build publishes."""
        paths = sorted((self.root / "planning").glob("[!.]*.parquet"))
        for path in paths:  # SQL reads them, and would check neither the version nor the checksums
            read_stored_table(path, "Delete it, and run `liftwell plan` or `liftwell validate` again.")
        return {path.stem: path for path in paths}

    @property
    def as_of(self) -> datetime | None:
        """In naive UTC."""
        return self.settings.as_of and self.utc(self.settings.as_of)

    def utc(self, time: datetime) -> datetime:
        return to_utc(time, self.settings.timezone)

    def models_in(self, folder: str) -> list[str]:
        """Return the names of the user's SQL models in one folder under models/."""
        return [path.stem for path in _sql_files(self.root / "models" / folder)]

    def refs_any(self, *models: str) -> bool:
        """Whether any of the user's SQL refers to one of these models of Liftwell's."""
        wanted = re.compile(rf"""liftwell['"]\s*,\s*['"]({"|".join(models)})['"]""".encode())
        folders = {self.root / "models", self.root / self.settings.metrics_path}
        return any(wanted.search(path.read_bytes()) for folder in folders for path in folder.rglob("*.sql"))


_active: Workspace | None = None


def activate(workspace: Workspace) -> None:
    global _active
    _active = workspace


def active_workspace() -> Workspace:
    """Return the workspace that dbt is running in. For Python models, which dbt hands no arguments."""
    if _active is None:
        raise InputError(f"Liftwell needs a {SETTINGS_FILE} beside dbt_project.yml")
    return _active


def load_workspace(root: Path) -> Workspace:
    """Read and check every definition. LIFTWELL_AS_OF, when set, replaces `as_of`."""
    root = root.resolve()
    if not (root / SETTINGS_FILE).is_file():
        raise InputError(f"{root} holds no {SETTINGS_FILE}. Make a workspace with `liftwell init`")
    settings = read_definition(root / SETTINGS_FILE, Settings)
    if typed := os.environ.get("LIFTWELL_AS_OF"):
        as_of = validate({"as_of": typed}, Settings, source="LIFTWELL_AS_OF").as_of
        settings = settings.model_copy(update={"as_of": as_of})
    experiment_files = _yaml_files(root / "experiments")
    workspace = Workspace(
        root=root,
        settings=settings,
        experiments=_read_each(experiment_files, Experiment),
        pilots=_read_each(_yaml_files(root / "pilots"), Pilot),
        metrics=_read_metrics(root, settings),
    )
    for name, experiment in workspace.experiments.items():
        if fault := _first_fault(experiment, workspace):
            raise InputError(f"{experiment_files[name]}: {fault}")
    if workspace.pilots and not settings.has_feed("store_sales"):
        raise InputError(f"{root / SETTINGS_FILE}: feeds: a pilot needs a feed of type store_sales")
    return workspace


def _yaml_files(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(folder.glob("[!._]*")):
        if path.suffix.lower() in (".yml", ".yaml") and files.setdefault(path.stem, path) != path:
            raise InputError(f"{path} and {files[path.stem]} declare the same name")
    if len(files) > MAX_DEFINITIONS:
        raise InputError(f"{folder} holds {len(files):,} definitions; the limit is {MAX_DEFINITIONS:,}")
    return files


def _sql_files(folder: Path) -> list[Path]:
    return sorted(folder.rglob("[!._]*.sql"), key=lambda path: path.stem)


def _read_each(files: dict[str, Path], model: type[D]) -> dict[str, D]:
    return {name: read_definition(path, model) for name, path in files.items()}


def _read_metrics(root: Path, settings: Settings) -> dict[str, Metric]:
    files = _sql_files(root / settings.metrics_path)
    if len(files) > MAX_METRICS:
        raise InputError(f"{settings.metrics_path} holds {len(files):,} metrics; the limit is {MAX_METRICS}")
    metrics = {path.stem: read_metric(path, os.path.relpath(path, root)) for path in files}
    if block := settings.expected_revenue:
        if taken := metrics.get("expected_revenue"):
            raise InputError(
                f"{taken.path}: the name is taken by the expected_revenue block; rename the file"
            )
        metrics["expected_revenue"] = Metric(
            name="expected_revenue",
            options=MetricOptions(type="sum", listed_only=True),
            path=SETTINGS_FILE,
            source=block.model_dump_json(),
            is_built_in=True,
            delay_days=block.scoring_day,
        )
    return metrics


def _first_fault(experiment: Experiment, workspace: Workspace) -> str | None:
    """Check what an experiment says against the rest of the workspace."""
    settings = workspace.settings
    for metric, role in experiment.metrics.listed.items():
        if metric not in workspace.metrics:
            hint = suggest(metric, workspace.metrics)
            return f"metrics.{role}: there is no {settings.metrics_path}/{metric}.sql. {hint}"
        if role in ("primary", "guardrail") and workspace.metrics[metric].options.type == "category":
            return (
                f"metrics.{role}: '{metric}' is a category, which is never better or worse; make it secondary"
            )
    starts = [workspace.utc(time) for time in (experiment.start, *(step.start for step in experiment.ramp))]
    if starts != sorted(set(starts)):
        return "ramp: each step must start after the one before, and after the experiment"
    if experiment.end and workspace.utc(experiment.end) <= starts[-1]:
        return "end: it must come after the start, and after every step of a ramp"
    audiences = workspace.models_in("audiences")
    if experiment.audience and experiment.audience not in audiences:
        hint = suggest(experiment.audience, audiences)
        return f"audience: there is no models/audiences/{experiment.audience}.sql. {hint}"
    if experiment.cluster == NETWORK and not settings.has_feed("edges"):
        return f"cluster: '{NETWORK}' needs a feed of type edges in {SETTINGS_FILE}"
    if not settings.has_feed("exposures"):
        return f"an experiment needs a feed of exposures in {SETTINGS_FILE}"
    return None
