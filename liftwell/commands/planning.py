from pathlib import Path
from typing import Annotated

import typer

from liftwell.commands import Directory

app = typer.Typer()

Metrics = Annotated[list[str] | None, typer.Option("--metric", help="Only this metric. Repeat for more.")]
Audience = Annotated[str | None, typer.Option(help="Only the visitors in this model of models/audiences/.")]
Event = Annotated[str | None, typer.Option(help="Visitors enter at this event. Default: at any.")]
WindowDays = Annotated[
    float | None, typer.Option(help="Count outcomes for this long after entry. Default: until the end.")
]
Alpha = Annotated[str, typer.Option(help="The false-positive rate that the verdict allows.")]


@app.command()
def plan(
    directory: Directory = Path(),
    lift: Annotated[str | None, typer.Option(help="Say how many weeks this lift needs, like 5%.")] = None,
    metrics: Metrics = None,
    audience: Audience = None,
    event: Event = None,
    window_days: WindowDays = None,
    weeks: Annotated[int, typer.Option(help="The longest test to consider.")] = 9,
    variants: Annotated[int, typer.Option(help="Variants of equal size, with the control.")] = 2,
    power: Annotated[str, typer.Option(help="The wanted chance of finding the lift.")] = "80%",
    alpha: Alpha = "5%",
) -> None:
    """Find the lift that your traffic can detect, by duration and traffic share."""
    from liftwell.planning.printing import print_plan
    from liftwell.planning.run import rehearse_and_publish

    rehearse_and_publish(
        directory,
        table="detectable_lifts",
        lift=lift,
        metrics=metrics,
        audience=audience,
        event=event,
        window_days=window_days,
        weeks=weeks,
        variants=variants,
        power=power,
        alpha=alpha,
    )
    print_plan(directory)


@app.command()
def validate(
    directory: Directory = Path(),
    lift: Annotated[
        str | None, typer.Option(help="The lift to plant, like 5%. Default: the one planned for 80% power.")
    ] = None,
    metrics: Metrics = None,
    audience: Audience = None,
    event: Event = None,
    window_days: WindowDays = None,
    weeks: Annotated[int, typer.Option(help="The length of each test.")] = 2,
    splits: Annotated[int, typer.Option(help="How many A/A tests to run.")] = 400,
    alpha: Alpha = "5%",
) -> None:
    """Measure each metric's false-positive rate and power on your own data."""
    from liftwell.planning.printing import print_validation
    from liftwell.planning.run import rehearse_and_publish

    rehearse_and_publish(
        directory,
        table="metric_validation",
        lift=lift,
        metrics=metrics,
        audience=audience,
        event=event,
        window_days=window_days,
        weeks=weeks,
        splits=splits,
        alpha=alpha,
    )
    print_validation(directory)
