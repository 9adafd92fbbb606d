"""A build on a named target, which on Spark takes three dbt runs."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

from liftwell.dbt_run import invoke_dbt, publishing_in
from liftwell.definitions.values import to_utc
from liftwell.package import PACKAGE_ROOT
from liftwell.spark import SCRATCH_FOLDER, STEP_VARIABLE
from liftwell.spark.steps import Nodes, Step, divide


def build_on_target(root: Path, target: str, options: Sequence[str] = ()) -> None:
    """Build and publish with one of the profile's targets. `options` go to `dbt build`."""
    with publishing_in(root) as workspace:
        on_target = ["--target", target, "--target-path", str(workspace.cache / "parsed_for_target")]
        with _described_as({}):
            manifest = invoke_dbt(["parse", *on_target])
        if manifest.metadata.adapter_type != "spark":
            invoke_dbt(["build", "--target", target, *options])
            return
        before, reduction, after = divide(manifest.nodes, workspace)
        scratch = workspace.cache / SCRATCH_FOLDER
        if scratch.exists():
            shutil.rmtree(scratch)
        scratch.mkdir()
        on_duckdb = [*_own_duckdb(scratch), "--target-path", str(workspace.cache / "parsed_for_duckdb")]
        clocks = _recent_clocks(workspace.settings.timezone)
        _run(manifest.nodes, before, on_duckdb, scratch, gives=reduction.takes)
        _run(manifest.nodes, reduction, [*on_target, *options], scratch, gives=after.takes, clocks=clocks)
        _run(manifest.nodes, after, on_duckdb, scratch, built=before.builds | reduction.builds)


def _own_duckdb(scratch: Path) -> list[str]:
    """A database of its own, so that nothing from Spark mixes with what the workspace's warehouse has stored."""
    profiles = yaml.safe_load((PACKAGE_ROOT / "profiles" / "profiles.yml").read_bytes())
    profiles["liftwell"]["outputs"]["duckdb"]["path"] = os.path.relpath(scratch / "inference.duckdb")
    (scratch / "profiles.yml").write_text(yaml.safe_dump(profiles))
    return ["--profiles-dir", str(scratch), "--profile", "liftwell", "--target", "duckdb"]


def _recent_clocks(timezone: str) -> list[dict[str, str]]:
    """What the zone's clocks showed, once a week for five years."""
    noon = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0, tzinfo=None)
    times = [noon - timedelta(weeks=weeks) for weeks in range(5 * 52)]
    return [{"utc": str(to_utc(time, timezone)), "shown": str(time)} for time in times]


def _run(
    nodes: Nodes,
    step: Step,
    options: list[str],
    scratch: Path,
    gives: Collection[str] = (),
    built: Collection[str] = (),
    clocks: Sequence[dict[str, str]] = (),
) -> None:
    def paths(ids: Collection[str]) -> dict[str, str]:
        return {id_: str(scratch / f"{id_}.parquet") for id_ in sorted(ids)}

    selection = [selector_of(nodes[id_].fqn) for id_ in sorted(step.builds)]
    with _described_as(
        {"takes": paths(step.takes), "gives": paths(gives), "built": sorted(built), "clocks": clocks}
    ):
        invoke_dbt(["build", *options, "--indirect-selection", "empty", "--select", *selection])


def selector_of(fqn: Sequence[str]) -> str:
    """dbt splits a selector at a space or comma, and reads one that ends in .csv as a file's name."""
    return "fqn:" + ".".join(re.sub(r"[^\w.]", "?", part) for part in fqn)


@contextlib.contextmanager
def _described_as(step: dict[str, Any]) -> Iterator[None]:
    os.environ[STEP_VARIABLE] = json.dumps(step)
    try:
        yield
    finally:
        del os.environ[STEP_VARIABLE]
