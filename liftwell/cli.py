"""The `liftwell` command. Each module in liftwell.commands adds its own commands.

Those modules import their work inside the command, so that `--help` stays quick.
"""

import pkgutil
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from liftwell import commands
from liftwell.errors import InputError


class _PlainErrors(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, OSError) as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from None


app = typer.Typer(
    cls=_PlainErrors,
    help="Experiment analysis on your own data.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{module.name}").app)
