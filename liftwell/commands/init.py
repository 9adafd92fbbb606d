from pathlib import Path

import typer

from liftwell.commands import Directory

app = typer.Typer()


@app.command()
def init(directory: Directory = Path()) -> None:
    """Make a workspace, or add Liftwell to a dbt project."""
    from liftwell.scaffold import create_workspace

    for path in create_workspace(directory):
        typer.echo(f"Wrote {path}")
    typer.echo(
        f"Next: name your feeds in {directory / 'liftwell.yml'}, then run `liftwell build {directory}`."
    )
