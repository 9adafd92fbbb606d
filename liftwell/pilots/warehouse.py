"""The store models, for commands that work on them outside a build."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from liftwell.dbt_run import run_dbt
from liftwell.errors import InputError
from liftwell.pilots.chain import Chain
from liftwell.pilots.protocol import open_chain
from liftwell.sql import identifier
from liftwell.workspace import SETTINGS_FILE, Workspace
from stats_py.pilots.panel import CannotJudge

MODELS = ("store_days", "store_panel", "store_metric_values", "stores")


@contextmanager
def current_chain(workspace: Workspace) -> Iterator[Chain]:
    """Bring the store models up to date and open them. What the data cannot support is an InputError."""
    from dbt.adapters.factory import get_adapter_by_type

    if not workspace.settings.has_feed("store_sales"):
        raise InputError(f"{workspace.root / SETTINGS_FILE}: feeds: a pilot needs a feed of type store_sales")
    run_dbt(workspace.root, ["run", "--select", *(f"+liftwell.pilots.{model}" for model in MODELS)])
    profile = get_adapter_by_type("duckdb").config.credentials
    schema = identifier(f"{profile.schema}_liftwell")
    with duckdb.connect(str(workspace.root / profile.path), read_only=True) as connection:
        try:
            yield open_chain(workspace, *(connection.sql(f"from {schema}.{model}") for model in MODELS))
        except CannotJudge as obstacle:
            raise InputError(str(obstacle)) from None
