import os
from pathlib import Path
from typing import Annotated

import typer

from liftwell.commands import Directory

app = typer.Typer()


@app.command()
def build(
    directory: Directory = Path(),
    as_of: Annotated[str | None, typer.Option(help="Use only the data before this date or time.")] = None,
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Reuse nothing from earlier builds.")
    ] = False,
    target: Annotated[
        str | None, typer.Option(help="A target in profiles.yml, such as spark. Default: the profile's own.")
    ] = None,
) -> None:
    """Run `dbt build`, publish the results and print the verdicts."""
    from liftwell.dbt_run import run_dbt
    from liftwell.spark.build import build_on_target
    from liftwell.verdicts import print_verdicts

    if as_of:
        os.environ["LIFTWELL_AS_OF"] = as_of
    options = ["--full-refresh"] if full_refresh else []
    if target:
        build_on_target(directory, target, options)
    else:
        run_dbt(directory, ["build", *options])
    print_verdicts(directory)
