from typing import Annotated

import typer

from liftwell.commands import Directory

app = typer.Typer()


@app.command()
def design(
    directory: Directory,
    experiment: Annotated[str, typer.Argument(help="An experiment with a `design` block.")],
    cells: Annotated[int | None, typer.Option(min=2, max=2000, help="How many cells to propose.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite this round's proposal.")] = False,
) -> None:
    """Propose the cells for a multivariate test's first or next round."""
    from liftwell.rounds import describe_round, propose_round, save_round
    from liftwell.workspace import load_workspace

    workspace = load_workspace(directory)
    proposal = propose_round(workspace, experiment, cells)
    typer.echo(describe_round(proposal, save_round(workspace, proposal, replace)))
