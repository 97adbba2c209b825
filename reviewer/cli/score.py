"""`reviewer score`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli.options import example, json_option, open_workspace, scored_with, set_option, study_option
from reviewer.cli.output import print_lines, print_long_json, print_table, say, terminal_width
from reviewer.common.text import pluralise

if TYPE_CHECKING:
    from reviewer.results.tally import Tallies, Tally
    from reviewer.store.store import Store

_MOST_VERDICTS = 60
_TELLING_REASONS = ("in_baseline", "not_exposed")
_LEFT_OUT = {
    "short": "the run failed, had too few usable sessions, didn't scan the page or never met the defect",
    "no_effect": "the defect troubled no session",
    "not_scoreable": "no finding could make a hit",
}
_CLASSES = {
    "hit": "makes a hit",
    "side_effect": "shows that the defect was noticed, from somewhere else",
    "near_miss": "is at a defect's place, but doesn't pass",
    "false_positive": "is neither at a defect nor in the control",
    "unchecked": "has no control to be checked against, or is only possible",
    "baseline": "is in the control too",
    "discarded": "has no usable evidence",
    "control": "is in a control run",
}


@click.command("score", epilog=example("reviewer score -C my-study --set margin=1"))
@study_option
@set_option
@json_option
def score_command(folder: Path, changes: tuple[str, ...], as_json: bool) -> None:
    """Say how many defects were noticed, and give each its verdict and each finding its class."""
    from reviewer.freeze.manifest import read_manifest
    from reviewer.freeze.state import first_registered, is_unamended
    from reviewer.render.answer_text import answer_lines, as_first_registered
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
                    "tally": tallies.whole_json(),
                    "tally_by_population": tallies.populations_json(),
                    "hits_as_first_registered": first and first.whole.hits,
                },
                {
                    "verdicts": store.json_rows("score_verdicts"),
                    "findings": store.json_rows("score_findings"),
                },
            )
            return
        say(f"{workspace.title} · synthetic\n" if store.settings.synthetic else f"{workspace.title}\n")
        is_frozen = read_manifest(workspace.folder) is not None
        registered = [as_first_registered(first.answer)] if first else []
        print_lines(answer_lines(tallies.answer, terminal_width(), registered))
        say()
        _print_verdicts(store)
        _print_tallies(tallies, first, _criterion_name(bool(changes), is_frozen, unamended))
        _print_what_the_tallies_hide(tallies.whole)
        _print_findings(store, tallies)


def _criterion_name(is_trial: bool, is_frozen: bool, is_unamended: bool) -> str:
    if is_trial:
        return "with --set"
    if is_unamended:
        return "unamended"
    return "as frozen" if is_frozen else "as scored"


def _print_verdicts(store: "Store") -> None:
    from reviewer.store.caveats import CAVEATS

    verdicts = store.query("score_doubts", most=_MOST_VERDICTS)
    if not verdicts:
        return
    columns = {
        "run": [row["run_id"] for row in verdicts],
        "defect": [row["defect_id"] for row in verdicts],
        "verdict": [row["verdict"] for row in verdicts],
        "basis": [row["basis"] for row in verdicts],
        "noticed": ["elsewhere" if row["outcome"] == "elsewhere" else "" for row in verdicts],
        "reason": [row["reason"] if row["reason"] in _TELLING_REASONS else "" for row in verdicts],
        "support": [str(row["support"]) for row in verdicts],
        "call": [row["call"] for row in verdicts],
        "caveats": [" ".join(row["shown_caveats"]) for row in verdicts],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    print_table(list(filled), zip(*filled.values(), strict=True))
    shown = {caveat for row in verdicts for caveat in row["shown_caveats"]}
    notes = [f"{caveat}: {meaning}." for caveat, meaning in CAVEATS.items() if caveat in shown]
    if verdicts[0]["total"] > len(verdicts):
        notes.append(
            f"These are the first {len(verdicts)} of {verdicts[0]['total']:,} verdicts, doubtful hits first."
            " --json and the app have them all."
        )
    if notes:
        say("\n".join(notes) + "\n")


def _print_tallies(tallies: "Tallies", first: "Tallies | None", criterion: str) -> None:
    lines = tallies.lines()
    columns = {
        "": list(lines),
        criterion: [tally.frozen_text for tally in lines.values()],
        "rate": [
            f"{tally.hits / tally.scoreable:.0%}" if tally.scoreable else "" for tally in lines.values()
        ],
        "on the element": [f"{tally.bases['element']:,}" for tally in lines.values()],
        "on the page only": [f"{tally.bases['page']:,}" for tally in lines.values()],
    }
    if any(tally.as_ruled != tally.verdicts for tally in lines.values()):
        ruled = "as ruled" if criterion in ("as frozen", "as scored") else f"as ruled, {criterion}"
        columns[ruled] = [tally.ruled_text for tally in lines.values()]
    if first:
        registered = {label: tally.frozen_text for label, tally in first.lines().items()}
        columns["as first registered"] = [registered.get(label, "") for label in lines]
    title = "Hits: the runs in which a defect was located"
    print_table(list(columns), zip(*columns.values(), strict=True), title)
    if tallies.answer.rivals:
        say("`reviewer compare` tells which of these detectors really differ.")


def _print_what_the_tallies_hide(whole: "Tally") -> None:
    for verdict, cause in _LEFT_OUT.items():
        if count := whole.verdicts[verdict]:
            say(f"Neither a hit nor a miss: {pluralise(count, f'{verdict} verdict')}, where {cause}.")
    if whole.needs_review:
        say(
            f"Counting possible findings would add {pluralise(whole.needs_review, 'hit')}."
            " To see that, add --set count_possible=true."
        )
    if whole.hits:
        say(f"Reviewers' calls on the hits: {whole.calls_text}.")


def _print_findings(store: "Store", tallies: "Tallies") -> None:
    classes = store.query("score_classes")
    if not classes:
        say("No findings yet. Fill in findings.csv, or use `reviewer import`, `walk` or `run`.")
        return
    say()
    rows = [(f"{row['count']:,}", row["class"], _CLASSES[row["class"]]) for row in classes]
    print_table(["findings", "class", "meaning"], rows)
    if tallies.controls:
        say(
            f"With nothing planted, the detector reported something in {tallies.controls_with_findings:,}"
            f" of {pluralise(tallies.controls, 'control run')}."
        )
