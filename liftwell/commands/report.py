from pathlib import Path

import typer

from liftwell.commands import Directory

app = typer.Typer()


@app.command()
def report(directory: Directory = Path()) -> None:
    """Draw the published results as web pages, in results/report."""
    from liftwell.report.site import write_report

    typer.echo(write_report(directory))
