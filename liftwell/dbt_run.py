"""Running dbt in this process, with progress, and with failures as plain messages."""

import atexit
import contextlib
import gc
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from liftwell.build_lock import lock_builds
from liftwell.dbt_failures import describe_exception, describe_failures
from liftwell.errors import InputError
from liftwell.publishing.generations import current_generation
from liftwell.workspace import Workspace, load_workspace

_QUIET = [
    "--log-level",
    "none",
    "--log-level-file",
    "info",
    "--no-write-json",
    "--no-send-anonymous-usage-stats",
]
_SECONDS_BETWEEN_LINES = 5


def run_dbt(root: Path, arguments: Sequence[str] = ("build",)) -> None:
    """Run one dbt command in a workspace. Raises InputError with the cause when it fails."""
    is_whole_build = arguments[0] == "build" and "--select" not in arguments
    with (publishing_in if is_whole_build else working_in)(root):
        invoke_dbt(arguments)


@contextlib.contextmanager
def working_in(root: Path) -> Iterator[Workspace]:
    """Enter a workspace's folder, and keep other builds out of it."""
    workspace = load_workspace(root)  # a typo is reported before dbt is even imported
    with lock_builds(workspace), contextlib.chdir(workspace.root):
        yield workspace


@contextlib.contextmanager
def publishing_in(root: Path) -> Iterator[Workspace]:
    """Work in a workspace, and fail unless that publishes: old results must not pass for new ones."""
    with working_in(root) as workspace:
        last = current_generation(workspace.results)
        yield workspace
        if current_generation(workspace.results) == last:
            raise InputError(
                "dbt built only a part, so nothing was published; the last results stay. A default selector in "
                "selectors.yml does that, and so does a variable such as DBT_EMPTY or DBT_RESOURCE_TYPES"
            )


def invoke_dbt(arguments: Sequence[str]) -> Any:
    """Run one dbt command in the current folder, and return its result."""
    outcome = _invoke(arguments)
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    if outcome.exception:
        raise InputError(describe_exception(outcome.exception))
    if not outcome.success:
        raise InputError(describe_failures(outcome.result))
    return outcome.result


def _invoke(arguments: Sequence[str]) -> Any:
    # dbt makes millions of objects that live until it ends. Searching them for garbage, as it runs and
    # again at exit, costs a second.
    gc.set_threshold(5_000_000)
    atexit.register(gc.freeze)
    logging.raiseExceptions = False  # dbt logs before the plugin can say so
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    with _progress() as on_event:
        try:
            # DBT_PROJECT_DIR would win over the current folder.
            here = ["--project-dir", str(Path.cwd())]
            return dbtRunner(callbacks=[on_event]).invoke([*arguments, *here, *_QUIET])
        finally:
            DuckDBConnectionManager.close_all_connections()  # dbt would keep the warehouse locked


@contextlib.contextmanager
def _progress() -> Iterator[Any]:
    """A bar in a terminal; elsewhere, a line now and then."""
    console = Console(stderr=True, markup=False, highlight=False)
    columns = [TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()]
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("Reading the project", total=None)
        last_line_at = bar.get_time()

        def on_event(event: Any) -> None:
            nonlocal last_line_at
            if event.info.name == "Note" and event.info.level in ("warn", "error"):
                console.print(event.data.msg, soft_wrap=True)
            if event.info.name == "LogStartLine":
                name = event.data.node_info.node_name
                bar.update(task, description=name, total=event.data.total, completed=event.data.index - 1)
            elif event.info.name == "Note" and event.info.level == "info":
                bar.update(task, description=event.data.msg)
            else:
                return
            if not console.is_terminal and bar.get_time() - last_line_at > _SECONDS_BETWEEN_LINES:
                [state] = bar.tasks
                console.print(f"[{state.completed:.0f}/{state.total or 0:.0f}] {state.description}")
                last_line_at = bar.get_time()

        yield on_event
