import os
from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer()


@app.command()
def analyze(
    file: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A table with a row per visitor.")
    ],
    variant: Annotated[str, typer.Option(metavar="COL", help="The column of variants.")],
    control: Annotated[str, typer.Option(metavar="NAME", help="The variant to compare with.")],
    metric: Annotated[list[str], typer.Option(metavar="COL", help="Repeat it for more. The first decides.")],
    segment: Annotated[list[str] | None, typer.Option(metavar="COL", help="Repeat it for more.")] = None,
    visitor: Annotated[str | None, typer.Option(metavar="COL", help="The column of ids.")] = None,
    split: Annotated[
        str | None,
        typer.Option(help="The planned split, to check: even, 90/10 (control first) or A=90,B=10."),
    ] = None,
    lower_is_better: Annotated[
        list[str] | None, typer.Option(metavar="COL", help="A metric to bring down.")
    ] = None,
    blanks: Annotated[
        Literal["zero", "skip"] | None, typer.Option(help="What a blank metric cell means.")
    ] = None,
    repeats: Annotated[
        Literal["sum", "first"] | None, typer.Option(help="What to do with a visitor's several rows.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the workspace and its results.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="If not UTF-8: cp1252, utf-16 and so on.")] = None,
    separator: Annotated[str | None, typer.Option(help="One character, or tab.")] = None,
    decimal: Annotated[
        str | None, typer.Option(help="The decimal mark, where the values leave it open.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    header_row: Annotated[int | None, typer.Option(help="The row of the column names, from 1.")] = None,
    quoted: Annotated[bool, typer.Option(help="Whether quotes enclose values, or are plain text.")] = True,
) -> None:
    """Analyse a finished test from one table, with no setup."""
    from tempfile import TemporaryDirectory

    # Before NumPy loads: one table needs no linear algebra on threads, and idle ones slow dbt's start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from liftwell.analyze.request import Request
    from liftwell.analyze.workspace import skip_flushes, write_workspace
    from liftwell.dbt_run import run_dbt
    from liftwell.definitions.base import validate
    from liftwell.definitions.feeds import FileSettings
    from liftwell.verdicts import print_verdicts

    layout = {"encoding": encoding, "separator": separator, "decimal": decimal, "sheet": sheet}
    settings = validate(layout | {"header_row": header_row, "quoted": quoted}, FileSettings, "the options")
    request = Request(
        file=file,
        settings=settings,
        variant=variant,
        control=control,
        metrics=metric,
        segments=segment or (),
        visitor=visitor,
        split=split,
        lower_is_better=lower_is_better or (),
        blanks=blanks,
        repeats=repeats,
    )
    with TemporaryDirectory() as temporary:
        root = out or Path(temporary) / "workspace"
        for note in write_workspace(request, root, Path(temporary)):
            typer.echo(note)
        if not out:
            skip_flushes(root)
        run_dbt(root)
        print_verdicts(root, closing=None if out else "The tables were not kept. Add --out DIR to keep them.")
