"""One module per command, each with a Typer `app`."""

from pathlib import Path
from typing import Annotated

import typer

Directory = Annotated[Path, typer.Argument(metavar="DIR", help="The workspace.")]
