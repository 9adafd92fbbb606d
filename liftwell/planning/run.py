"""Running a rehearsal and publishing its answer."""

import os
from pathlib import Path
from typing import Any

import pyarrow as pa

from liftwell.dbt_run import run_dbt
from liftwell.definitions.base import suggest, validate
from liftwell.errors import InputError
from liftwell.planning.rehearsal import chosen_metrics
from liftwell.planning.request import REQUEST_VARIABLE, Request
from liftwell.stored import write_stored_table
from liftwell.workspace import SETTINGS_FILE, Workspace, load_workspace


def rehearse_and_publish(root: Path, **options: Any) -> None:
    """Save the requested table under planning/, then publish it with an ordinary build."""
    request = validate(options, Request, source="the options")
    workspace = load_workspace(root)
    _check(request, workspace)
    os.environ[REQUEST_VARIABLE] = request.model_dump_json()
    try:
        # Its own target folder keeps dbt's parse of the ordinary project valid.
        target = str(workspace.cache / "rehearsal")
        run_dbt(root, ["run", "--select", "+rehearsal_answer", "--target-path", target])
    finally:
        del os.environ[REQUEST_VARIABLE]
    run_dbt(root)


def save_answer(workspace: Workspace, name: str, table: pa.Table) -> None:
    write_stored_table(workspace.root / "planning" / f"{name}.parquet", table)


def _check(request: Request, workspace: Workspace) -> None:
    settings = workspace.settings
    if not settings.has_feed("events") and (request.event or not settings.has_feed("exposures")):
        raise InputError(
            f"{workspace.root / SETTINGS_FILE}: feeds: the traffic is read from a feed of events"
        )
    chosen_metrics(workspace, request)
    audiences = workspace.models_in("audiences")
    if request.audience and request.audience not in audiences:
        hint = suggest(request.audience, audiences)
        raise InputError(f"--audience: there is no models/audiences/{request.audience}.sql. {hint}")
