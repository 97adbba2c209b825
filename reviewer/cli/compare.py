"""`reviewer compare`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli.options import (
    example,
    json_option,
    open_workspace,
    scored_with,
    set_option,
    shown_job,
    study_option,
)
from reviewer.cli.output import print_csv, print_json, print_lines, terminal_width, warn

if TYPE_CHECKING:
    from reviewer.results.compare import Comparison


@click.command(
    "compare",
    epilog=example(
        "reviewer compare -C my-study",
        "reviewer compare --by category --set count_possible=true",
        "reviewer compare --csv --pairs > pairs.csv",
    ),
)
@study_option
@click.option("--by", metavar="COLUMN", help="Also compare within each value of a column of the defects.")
@click.option("--pairs", "every_pair", is_flag=True, help="List every pair. With --csv, print the pairs.")
@set_option
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print only CSV, with a row for each detector.")
def compare_command(
    folder: Path, by: str | None, every_pair: bool, changes: tuple[str, ...], as_json: bool, as_csv: bool
) -> None:
    """Say which detector notices more of the same defects, and how sure that is."""
    from reviewer.cli.stats import standing_notes
    from reviewer.render.compare_text import comparison_lines
    from reviewer.results.compare import Comparison

    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    workspace = open_workspace(folder, routine_notices=True)
    with scored_with(workspace, changes) as store, shown_job() as job:
        comparison = Comparison.of(store, by, job).within_limits()
    if not as_json and not as_csv:
        width = terminal_width()
        print_lines([*standing_notes(workspace, width), *comparison_lines(comparison, width, every_pair)])
        return
    if comparison.why_none:
        warn(comparison.why_none)
    if as_json:
        print_json(comparison.as_json())
    else:
        _print_csv(comparison, every_pair)


def _print_csv(comparison: "Comparison", of_pairs: bool) -> None:
    """Print one table. An interval takes two columns, so that a spreadsheet gets numbers."""
    columns = comparison.columns(of_pairs)
    header = []
    for name, kind in columns.items():
        header += [f"{name}_low", f"{name}_high"] if kind is list else [name]
    rows = []
    for record in comparison.records(of_pairs):
        row: list[object] = []
        for name, kind in columns.items():
            row += (record[name] or [None, None]) if kind is list else [record[name]]
        rows.append(row)
    print_csv(header, rows)
