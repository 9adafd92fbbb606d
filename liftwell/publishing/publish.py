"""Publishing a build: to files, to PostgreSQL, and to the record of verdicts."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import pyarrow as pa
from dbt_common.invocation import get_invocation_id, get_invocation_started_at

from liftwell.bandits.publish import publish_weights
from liftwell.catalog import history_table, result_tables, visitor_tables
from liftwell.errors import InputError
from liftwell.publishing.build import Build
from liftwell.publishing.files import create_table, export_parquet, new_database, stamp_table
from liftwell.publishing.generations import new_generation, withdraw
from liftwell.publishing.history import extend_history, settle_history
from liftwell.workspace import Workspace


def publish_if_whole(workspace: Workspace, warehouse: Any, rows: list[dict[str, Any]]) -> pa.Table:
    """Publish, if the rows of published_tables come from this very run and allow it."""
    build_id = get_invocation_id()
    is_whole = bool(rows) and rows[0]["may_publish"] and rows[0]["build_id"] == build_id
    if is_whole:
        build = Build(build_id, get_invocation_started_at(), rows[0]["as_of"])
        publish(workspace, warehouse, build, {row["name"]: row["relation"] for row in rows})
    return pa.table({"build_id": [build_id], "is_published": [is_whole]})


def publish(workspace: Workspace, warehouse: Any, build: Build, sources: Mapping[str, str]) -> None:
    """Publish every table of the catalog. One with no source belongs to an unused feature, and is empty."""
    settings = workspace.settings
    tables = [*result_tables().values(), history_table()]
    if settings.publish_visitors:
        tables += visitor_tables().values()
    settle_history(workspace)  # the last build may have been killed just after it published
    with ExitStack() as transaction:
        with new_generation(workspace.results, build) as folder:
            with new_database(warehouse, folder) as session:
                for table in tables:
                    create_table(session, table, sources.get(table.name), build)
                extend_history(workspace, session, build, folder.name)
                stamp_table(session, history_table(), build)
                for table in tables:
                    export_parquet(session, table, folder)
            if settings.postgres:
                from liftwell.publishing.postgres import loaded_into_postgres

                transaction.enter_context(loaded_into_postgres(settings.postgres, tables, folder, build))
        # PostgreSQL commits only now, so it never shows a verdict that the history will lack.
        _follow_the_switch(workspace, commit=transaction.close)


def _follow_the_switch(workspace: Workspace, commit: Callable[[], None]) -> None:
    try:
        try:
            commit()
        finally:
            if not workspace.settings.publish_visitors:
                withdraw(workspace.results, [f"{name}.parquet" for name in visitor_tables()])
            settle_history(workspace)
            publish_weights(workspace)
    except (InputError, OSError) as error:
        # dbt_failures.py and macros/publishing.sql know this failure by its first words.
        raise InputError(
            f"The results were published, but a later step failed. Build again.\n{error}"
        ) from None
