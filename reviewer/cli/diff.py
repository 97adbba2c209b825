"""`reviewer diff`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli.options import example, json_option, open_workspace, shown_job, study_option
from reviewer.cli.output import print_json, print_table, say
from reviewer.common.text import one_line

if TYPE_CHECKING:
    from reviewer.results.diff import FindingChange

_MOST_ROWS = 200


@click.command("diff", epilog=example("reviewer diff HEAD~3", "reviewer diff main --json"))
@click.argument("revision", metavar="REV")
@study_option
@json_option
def diff_command(revision: str, folder: Path, as_json: bool) -> None:
    """List the findings and verdicts changed since a git revision."""
    from reviewer.freeze.revision_diff import compare_with
    from reviewer.results.diff import state_of

    workspace = open_workspace(folder)
    with shown_job() as job:
        comparison = compare_with(workspace, revision, job)
    if as_json:
        print_json(comparison.as_json())
        return
    _section(
        "Verdicts",
        ["", "run", "defect", "before", "after"],
        [
            [state_of(change), change.run_id, change.defect_id, *change.described()]
            for change in comparison.verdicts
        ],
    )
    columns = ("run_id", "finding_id", "type", "page", "element")
    _section(
        "Findings",
        ["", "run", "id", "type", "page", "element", "what"],
        [
            [state_of(change), *(change.finding[key] for key in columns), _what(change)]
            for change in comparison.findings
        ],
    )


def _section(title: str, header: list[str], rows: Sequence[Sequence[object]]) -> None:
    if not rows:
        say(f"{title}: none new, gone or changed.")
        return
    counts = Counter(row[0] for row in rows)
    totals = ", ".join(f"{counts[state]:,} {state}" for state in ("new", "gone", "changed"))
    print_table(header, rows[:_MOST_ROWS], f"{title}: {totals}")
    if len(rows) > _MOST_ROWS:
        say(f"And {len(rows) - _MOST_ROWS:,} more. --json lists them all.\n")


def _what(change: "FindingChange") -> str:
    before, after = change
    if not before or not after:
        return one_line(change.finding["summary"])
    parts = []
    for key in change.differs_in:
        if key == "evidence":
            parts.append(key)
        else:
            parts.append(f"{key}: {one_line(before[key], 60) or '–'} → {one_line(after[key], 60) or '–'}")
    return "; ".join(parts)
