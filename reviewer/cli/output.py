"""Printing. Users' text is never read as markup, and can't send the terminal a code."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence

import click
from rich.console import Console, RenderableType
from rich.text import Text

from reviewer.common.text import one_line, printable
from reviewer.render.table import folded_table

_PIPED_WIDTH = 200


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(f"note: {printable(text)}", err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, default=str, allow_nan=False))


def print_long_json(head: Mapping[str, object], lists: Mapping[str, Iterable[Sequence[str]]]) -> None:
    """An object with the keys of `head`, then lists whose items come in batches, already as JSON."""
    click.echo(json.dumps(head, indent=2).removesuffix("\n}"), nl=False)
    for key, batches in lists.items():
        click.echo(f",\n  {json.dumps(key)}: [", nl=False)
        for number, batch in enumerate(batches):
            sys.stdout.write("," * bool(number) + "\n    " + ",\n    ".join(batch))
        click.echo("\n  ]", nl=False)
    click.echo("\n}")


def show(renderable: RenderableType) -> None:
    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    Console(markup=False, highlight=False, emoji=False, width=width).print(renderable)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Print a table. A cell that is `Text` keeps its style, and any other is one line of plain text."""
    if title:
        show(Text(one_line(title), "bold"))
    show(folded_table(header, rows))
    say()
