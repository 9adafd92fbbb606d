from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from liftwell.commands import Directory

app = typer.Typer()
pilot = typer.Typer(help="Plan, validate and judge store pilots.", no_args_is_help=True)
app.add_typer(pilot, name="pilot")

Texts = list[str] | None
Counts = list[int] | None


@pilot.command()
def plan(
    directory: Directory = Path(),
    stores: Annotated[Counts, Option(min=1, max=2_000, help="A number of stores. Repeatable.")] = None,
    weeks: Annotated[Counts, Option(min=1, max=104, help="A duration. Repeatable.")] = None,
    effect: Annotated[str | None, Option(help="Find the smallest design for this lift: 0.02 or 2%.")] = None,
    alpha: Annotated[float, Option(min=0.01, max=0.2, help="The chance of a false win.")] = 0.05,
    beta: Annotated[float, Option(min=0.01, max=0.5, help="The chance of missing the lift.")] = 0.2,
    metric: Annotated[str, Option(help="The primary metric.")] = "turnover",
    category: Annotated[str | None, Option(help="The category that the pilot changes.")] = None,
    where: Annotated[Texts, Option(help="Limit the stores: region=north,east. Repeatable.")] = None,
    store: Annotated[Texts, Option(help="Use your own stores: s017,s042. Repeatable.")] = None,
    selection: Annotated[Texts, Option(help="What your own stores were chosen by, or `random`.")] = None,
    start: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Default: after the sales.")] = None,
    name: Annotated[str | None, Option(help="Write pilots/NAME.yml, and validate it.")] = None,
    out: Annotated[Path | None, Option(help="Write the table, for all error rates, as CSV.")] = None,
) -> None:
    """Show the lift that each budget can detect, and propose stores."""
    from liftwell.pilots.planner import Request, plan_pilot

    request = Request(
        store_counts=stores or [],
        durations=weeks or [],
        beta=beta,
        where=where or [],
        start=start.date() if start else None,
        stores=store or [],
        selection=selection or [],
        settings={"effect": effect, "alpha": alpha, "primary": metric, "category": category},
    )
    plan_pilot(directory, request, name, out)


@pilot.command()
def validate(
    directory: Directory,
    name: Annotated[str, typer.Argument(help="The pilot.")],
    again: Annotated[bool, Option("--again", help="Replace the frozen method.")] = False,
) -> None:
    """Try every method on history, and freeze the best valid one."""
    from liftwell.pilots.planner import validate_pilot

    validate_pilot(directory, name, again)


@pilot.command()
def judge(
    directory: Directory = Path(),
    name: Annotated[str | None, typer.Argument(help="The pilot. Default: every one.")] = None,
) -> None:
    """Build, and show each pilot's verdict, metrics and value over the chain."""
    from liftwell.dbt_run import run_dbt
    from liftwell.pilots.display import print_pilot
    from liftwell.pilots.protocol import named_pilots
    from liftwell.workspace import load_workspace

    names = named_pilots(load_workspace(directory), name)
    run_dbt(directory)
    for each in names:
        print_pilot(directory, each)
