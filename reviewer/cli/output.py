"""Printing. Users' text is never read as markup, and can't send the terminal a code."""

import json
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence

import click
from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from reviewer.common.text import one_line, printable
from reviewer.render.spreadsheet import inert_csv

_PIPED_WIDTH = 200
_NARROWEST, _USUAL, _WIDEST = 40, 110, 170


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    from reviewer.redaction import redact

    click.echo(f"note: {printable(redact(text))}", err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, default=str, allow_nan=False))


def print_long_json(head: Mapping[str, object], lists: Mapping[str, Iterable[Sequence[str]]]) -> None:
    """Print an object with the keys of `head`, then lists whose items come in batches, already as JSON.

    Each item has one line, which is much quicker than indenting it.
    """
    click.echo(json.dumps(head, indent=2).removesuffix("\n}") + "," if head else "{", nl=False)
    for turn, (key, batches) in enumerate(lists.items()):
        click.echo("," * bool(turn) + f"\n  {json.dumps(key)}: [", nl=False)
        for number, batch in enumerate(batches):
            sys.stdout.write("," * bool(number) + "\n    " + ",\n    ".join(batch))
        click.echo("\n  ]", nl=False)
    click.echo("\n}")


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    sys.stdout.write(inert_csv(header, rows))


def terminal_width() -> int:
    """Return the width to lay text out for."""
    return max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size((_USUAL, 24)).columns))


def print_lines(lines: Iterable[Text]) -> None:
    """Print lines that are already laid out."""
    show(Text("\n").join(lines))


def show(renderable: RenderableType) -> None:
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    Console(markup=False, highlight=False, emoji=False, width=width).print(renderable)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Print a table that folds long cells onto more lines and cuts none, so that ids can be copied."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in header:
        table.add_column(Text(one_line(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    if title:
        show(Text(one_line(title), "bold"))
    show(table)
    say()
