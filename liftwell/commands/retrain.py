import os
from pathlib import Path

import typer

from liftwell.commands import Directory

app = typer.Typer()


@app.command()
def retrain(directory: Directory = Path()) -> None:
    """Train a new expected-revenue model, then build. Experiments that have begun keep their model."""
    from liftwell.dbt_run import run_dbt
    from liftwell.expected_revenue import RETRAIN_VARIABLE, block_of
    from liftwell.verdicts import print_verdicts
    from liftwell.workspace import load_workspace

    block_of(load_workspace(directory))
    os.environ[RETRAIN_VARIABLE] = "1"
    try:
        run_dbt(directory)
    finally:
        del os.environ[RETRAIN_VARIABLE]
    print_verdicts(directory)
