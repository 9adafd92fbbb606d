from pathlib import Path
from typing import Annotated

import typer

from liftwell.commands import Directory

app = typer.Typer()


@app.command()
def discover(
    directory: Directory = Path(),
    experiment: Annotated[
        list[str] | None, typer.Option(help="Show and draft only this one. Repeat it for more.")
    ] = None,
    declare: Annotated[
        bool,
        typer.Option("--declare", help="Write NAME.yml, which builds use, in place of the draft _NAME.yml."),
    ] = False,
) -> None:
    """List the experiments, variants and events in the feeds, and draft the experiments' YAML."""
    from liftwell.discover.listing import describe_feeds
    from liftwell.workspace import load_workspace

    def progress(message: str) -> None:
        typer.echo(message, err=True)

    for line in describe_feeds(load_workspace(directory), experiment or [], declare, progress):
        typer.echo(line)
