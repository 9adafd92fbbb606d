"""Before dbt writes to the warehouse: keeping other builds out, and dealing with damaged files."""

import os
import re
import time
from functools import partial
from pathlib import Path
from typing import Any

import click
import duckdb
from dbt_common.events.base_types import EventLevel
from dbt_common.events.event_manager_client import add_callback_to_manager
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note

from liftwell.build_lock import lock_builds
from liftwell.errors import InputError
from liftwell.feeds.damage import name_damaged_file
from liftwell.feeds.staging import stage_feeds
from liftwell.workspace import Workspace

_WRITING_COMMANDS = ("build", "retry", "run", "seed", "snapshot")
_OWN_PROFILE = ("liftwell", "warehouse.duckdb")
_UNREADABLE = re.compile(
    "Corrupt database file|Failure while replaying WAL|not a valid DuckDB database file"
    "|Could not read enough bytes|read a database file with version number"
)


def guard_warehouse(workspace: Workspace, command: click.Context) -> None:
    """Call while dbt sets up a command. The lock is held until that command ends."""
    profile = command.obj["profile"]
    if profile.credentials.type != "duckdb":
        return
    is_own_profile = (profile.profile_name, profile.credentials.path) == _OWN_PROFILE
    if is_own_profile and workspace.root != Path.cwd():
        _take_path_from(workspace.root, command)
    if command.command.name not in _WRITING_COMMANDS:
        return
    if misread := re.search(r"[?\\]", str(workspace.root)):
        raise InputError(
            f"{workspace.root}: DuckDB cannot write a database under a path with '{misread[0]}'. Rename it"
        )
    command.with_resource(lock_builds(workspace))
    add_callback_to_manager(partial(_explain_failed_scan, workspace))
    warehouse = Path(profile.credentials.path)
    fault = _fault_on_opening(warehouse)
    if is_own_profile and _holds_only_what_builds_make(workspace):
        _replace_if_damaged(warehouse, fault, workspace.cache / "warehouse_damaged")
    elif fault:
        raise InputError(
            f"{warehouse.resolve()} cannot be read ({fault}). It may hold your own tables, so it was left alone. "
            "Restore it from a backup, or move it and its .wal file away to start afresh"
        )


def _take_path_from(root: Path, command: click.Context) -> None:
    """dbt takes the warehouse's path from the current folder, even with --project-dir."""
    if command.command.name == "retry":  # it reads the profile a second time
        raise InputError(f"Run `dbt retry` in {root}: from elsewhere it would open another warehouse")
    credentials = command.obj["profile"].credentials
    credentials.path = os.path.relpath(root / credentials.path)


def _explain_failed_scan(workspace: Workspace, event: Any) -> None:
    """DuckDB does not always say which file it could not read."""
    if event.info.name == "RunResultError" and event.data.node_info.unique_id == "model.liftwell.feed_days":
        settings, cache = workspace.settings, workspace.cache / "feeds"
        files = stage_feeds(settings.feeds, workspace.root, cache, settings.timezone, lambda _: None)
        if message := name_damaged_file(files):
            fire_event(Note(msg=message), level=EventLevel.ERROR)


def _fault_on_opening(warehouse: Path) -> str | None:
    try:
        if warehouse.is_file():
            duckdb.connect(warehouse).close()
    except duckdb.Error as error:
        if "Could not set lock" in str(error):
            raise InputError(
                f"{warehouse.resolve()} is open in another program. Close it; BI tools should open results/ instead"
            ) from None
        if _UNREADABLE.search(str(error)):
            return str(error)
    return None  # any other error is for dbt to judge, which connects with the profile's options


def _holds_only_what_builds_make(workspace: Workspace) -> bool:
    models = [path.read_bytes() for path in (workspace.root / "models").rglob("*.sql")]
    keeps_rows = any(re.search(rb"incremental|source\s*\(", model) for model in models)
    reads_tables = any(feed.model for feed in workspace.settings.feeds)
    return not (keeps_rows or reads_tables or (workspace.root / "snapshots").exists())


def _replace_if_damaged(warehouse: Path, fault: str | None, marker: Path) -> None:
    """A damaged block shows only when it is read, so the build that meets one leaves a marker for the next."""
    if warehouse.exists() and (fault or marker.exists()):
        kept = warehouse.with_name(f"{warehouse.name}.damaged_{int(time.time())}")
        for suffix in (".wal", ""):
            if (file := Path(f"{warehouse}{suffix}")).exists():
                file.rename(f"{kept}{suffix}")
        message = f"The warehouse cannot be read, so it is built anew. The old one is {kept}"
        fire_event(Note(msg=message), level=EventLevel.WARN)
    marker.unlink(missing_ok=True)

    def note_damage(event: Any) -> None:
        if event.info.level == "error" and "Corrupt database file" in event.info.msg:
            marker.touch()

    add_callback_to_manager(note_damage)
