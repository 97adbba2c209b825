"""`reviewer agreement` and `reviewer unblind`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reviewer.cli.options import example, json_option, open_workspace, ruling_options, study_option
from reviewer.cli.output import print_json, print_lines, print_table, say, terminal_width, warn
from reviewer.cli.recording import record_ruling
from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, pluralise, quoted

if TYPE_CHECKING:
    from reviewer.results.outside_verdicts import ColumnComparison, Comparison


@click.command("agreement", epilog=example("reviewer agreement", "reviewer agreement --with theirs.csv"))
@click.option(
    "--with",
    "other",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Compare the verdicts with those in this table instead.",
)
@click.option("--column", metavar="NAME", help="The column of FILE to compare. By default, each that fits.")
@study_option
@json_option
def agreement_command(other: Path | None, column: str | None, folder: Path, as_json: bool) -> None:
    """Measure how far the reviewers' calls agree."""
    from reviewer.render.agreement_text import agreement_lines
    from reviewer.results.agreement import agreement

    if column is not None and other is None:
        raise ReviewerError("--column names a column of the file given by --with FILE.")
    workspace = open_workspace(folder)
    if other:
        from reviewer.results.outside_verdicts import compare_with

        comparison = compare_with(workspace, other, column)
        if as_json:
            print_json(asdict(comparison))
        else:
            _print_comparison(comparison)
    elif as_json:
        print_json({subjects: result.as_json() for subjects, result in agreement(workspace).items()})
    else:
        print_lines(agreement_lines(agreement(workspace), terminal_width()))


def _print_comparison(comparison: "Comparison") -> None:
    from reviewer.render.agreement_text import coefficient_text

    for note in comparison.notes:
        warn(note)
    for result in comparison.columns:
        _print_differences(result)
    for result in comparison.columns:
        say(
            f"{one_line(result.column)}: {result.agreed:,} of {result.compared:,} agree "
            f"({result.raw_agreement:.1%}), {len(result.differences):,} differ. "
            + coefficient_text(result.coefficient, result.value, result.interval).plain
        )
    if len(comparison.columns) > 1:
        say("Each column that holds verdicts was compared. --column NAME chooses one.")


def _print_differences(result: "ColumnComparison") -> None:
    if not result.differences:
        return
    differ = pluralise(len(result.differences), "verdict differs", "verdicts differ")
    keys = ("run_id", "defect_id", "population", "verdict", "theirs")
    rows = [[*map(row.get, keys), ", ".join(row["caveats"]), row["call"]] for row in result.differences]
    header = ["run", "defect", "population", "ours", "theirs", "caveats", "call"]
    print_table(header, rows, f"Under {quoted(result.column)}, {differ}")


@click.command("unblind", epilog=example('reviewer unblind --why "All 200 findings are called"'))
@click.option("--why", default="", help="The reason.")
@ruling_options
def unblind_command(why: str, **shared: Any) -> None:
    """Record that you have stopped triaging blind."""
    from reviewer.rulings.blinding import unblind

    record_ruling(lambda writer: unblind(writer, why), [why], **shared)
