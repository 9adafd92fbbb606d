"""Printing text that may come from feeds: neither Rich's markup nor a terminal's control codes may act."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def plain(text: str, style: str = "") -> Text:
    return Text("".join(letter if letter.isprintable() else " " for letter in text), style)


def say(text: str = "", style: str = "") -> None:
    Console().print(plain(text, style), soft_wrap=True)


def print_figures(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a table whose first column names the rows."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, heading in enumerate(headings):
        table.add_column(plain(heading), justify="right" if position else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    Console().print(table)
