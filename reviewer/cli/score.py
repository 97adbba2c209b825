"""`reviewer score`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli.options import example, json_option, open_workspace, scored_with, set_option, study_option
from reviewer.cli.output import print_long_json, print_table, say
from reviewer.common.text import pluralise

if TYPE_CHECKING:
    from reviewer.results.tally import Tallies
    from reviewer.store.store import Store

_MOST_VERDICTS = 60


@click.command("score", epilog=example("reviewer score -C my-study --set margin=1"))
@study_option
@set_option
@json_option
def score_command(folder: Path, changes: tuple[str, ...], as_json: bool) -> None:
    """Give each defect its verdict, and each finding its class."""
    from reviewer.freeze.state import first_registered, is_unamended
    from reviewer.results.tally import Tallies

    workspace = open_workspace(folder, routine_notices=True)
    unamended = is_unamended(workspace.folder)
    first = first_registered(workspace)
    with scored_with(workspace, changes) as store:
        tallies = Tallies.of(store)
        if as_json:
            print_long_json(
                {
                    "title": workspace.title,
                    "synthetic": store.settings.synthetic,
                    "criterion": store.settings.criterion._asdict(),
                    "trial": bool(changes),
                    "unamended": unamended,
                    "tally": tallies.whole.as_json(),
                    "hits_as_first_registered": first and first.whole.hits,
                },
                {name: store.json_rows(f"score_{name}") for name in ("verdicts", "findings")},
            )
            return
        say(workspace.title + " · synthetic" * store.settings.synthetic + "\n")
        _print_verdicts(store)
        _print_tallies(tallies, first, "with --set" if changes else "unamended" if unamended else "as frozen")
        _print_findings(store, tallies)


def _print_verdicts(store: "Store") -> None:
    verdicts = store.query("score_doubts", most=_MOST_VERDICTS)
    columns = ("run_id", "defect_id", "verdict", "basis", "support", "call")
    if verdicts:
        rows = [[*(row[column] for column in columns), " ".join(row["caveats"])] for row in verdicts]
        print_table(["run", "defect", *columns[2:], "caveats"], rows)
        if rest := verdicts[0]["total"] - len(verdicts):
            say(f"Those are the most doubtful. --json and the app have the other {rest:,}.\n")


def _print_tallies(tallies: "Tallies", first: "Tallies | None", criterion: str) -> None:
    registered = first.lines() if first else {}
    rows = [
        [
            label,
            tally.frozen_text,
            f"{tally.bases['element']:,}",
            f"{tally.bases['page']:,}",
            tally.ruled_text,
            *([registered[label].frozen_text if label in registered else ""] if first else []),
        ]
        for label, tally in tallies.lines().items()
    ]
    ruled = "as ruled" if criterion == "as frozen" else f"as ruled, {criterion}"
    header = ["", criterion, "on an element", "on a page", ruled]
    print_table(header + ["as first registered"] * bool(first), rows)
    if tallies.whole.hits:
        say(f"Hits by call: {tallies.whole.calls_text}.")


def _print_findings(store: "Store", tallies: "Tallies") -> None:
    classes = store.query("score_classes")
    if not classes:
        say("No findings yet. Add rows to findings.csv, or use `reviewer import` or `reviewer run`.")
        return
    say("Findings: " + ", ".join(f"{row['count']:,} {row['class']}" for row in classes) + ".")
    say(
        f"Controls with findings: {tallies.controls_with_findings:,} of {pluralise(tallies.controls, 'run')}."
    )
