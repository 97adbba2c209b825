"""Printing. Users' text is never read as markup, and can't send the terminal a code."""

import csv
import json
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence

import click
from rich.console import Console, RenderableType
from rich.text import Text

from reviewer.common.text import one_line, printable
from reviewer.render.spreadsheet import inert_cell
from reviewer.render.table import folded_table

_PIPED_WIDTH = 200
_NARROWEST, _USUAL, _WIDEST = 40, 110, 170


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    from reviewer.redaction import redact

    click.echo(f"note: {printable(redact(text))}", err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, default=str, allow_nan=False))


def print_json_lists(lists: Mapping[str, Sequence[object]]) -> None:
    """Print an object of long lists with one item on each line, which is much quicker than indenting all."""
    encode = json.JSONEncoder(default=str, allow_nan=False).encode
    members = []
    for key, items in lists.items():
        lines = ",".join(f"\n    {encode(item)}" for item in items)
        members.append(f"  {encode(key)}: [{lines}\n  ]")
    click.echo("{\n" + ",\n".join(members) + "\n}")


def print_long_json(head: Mapping[str, object], lists: Mapping[str, Iterable[Sequence[str]]]) -> None:
    """Print an object with the keys of `head`, then lists whose items come in batches, already as JSON."""
    click.echo(json.dumps(head, indent=2).removesuffix("\n}"), nl=False)
    for key, batches in lists.items():
        click.echo(f",\n  {json.dumps(key)}: [", nl=False)
        for number, batch in enumerate(batches):
            sys.stdout.write("," * bool(number) + "\n    " + ",\n    ".join(batch))
        click.echo("\n  ]", nl=False)
    click.echo("\n}")


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table as CSV that a spreadsheet won't run."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(inert_cell, header))
    writer.writerows(map(inert_cell, row) for row in rows)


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
    """Print a table. A cell that is `Text` keeps its style, and any other is one line of plain text."""
    if title:
        show(Text(one_line(title), "bold"))
    show(folded_table(header, rows))
    say()
