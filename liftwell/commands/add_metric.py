from pathlib import Path
from typing import Annotated

import typer

from liftwell.commands import Directory

app = typer.Typer()


@app.command("add-metric")
def add(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list them.")] = None,
    directory: Directory = Path(),
    new_name: Annotated[str | None, typer.Option("--as", help="Another name for the copy.")] = None,
) -> None:
    """Copy a ready-made metric into the workspace, to edit as your own."""
    from liftwell.standard_metrics import add_metric, notes, standard_metrics

    if name is None:
        for metric in standard_metrics().values():
            typer.echo(f"{metric.name:16} {notes(metric)[0]}")
        return
    path, metric = add_metric(directory, name, new_name)
    typer.echo(
        "\n".join([f"Wrote {path}", *notes(metric), "Check that its event names are yours, then build."])
    )
