"""`reviewer detect`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reviewer.cli.options import example, json_option, shown_job, study_option
from reviewer.cli.output import print_json, print_table, say, warn
from reviewer.common.text import pluralise

if TYPE_CHECKING:
    from reviewer.runs.writer import Saved

_MOST_RUNS_LISTED = 40


@click.command(
    "detect", epilog=example("reviewer detect --all", "reviewer detect seeded-1 seeded-2 --replace")
)
@click.argument("run_ids", metavar="[RUN]...", nargs=-1)
@click.option("--all", "every_run", is_flag=True, help="Detect in every run that has events.")
@click.option(
    "--replace", is_flag=True, help="Update findings that were detected before, and keep their rulings."
)
@study_option
@json_option
def detect_command(
    run_ids: tuple[str, ...], every_run: bool, replace: bool, folder: Path, as_json: bool
) -> None:
    """Find signs of struggle in a run's events.

    Dead, covered and unreachable controls, errors, failed requests, slow answers, broken pictures and pages
    that nobody could find become findings and evidence. Thresholds are under [signals.TYPE] in study.toml.
    """
    from reviewer.sessions.traces.detecting import detect_runs

    if bool(run_ids) == every_run:
        raise click.UsageError(
            "Name the runs, or give --all, but not both." if run_ids else "Name a run, or give --all."
        )
    with shown_job() as job:
        saved, notes = detect_runs(folder, run_ids, replace, job)
    notes += seal_notes(folder, saved)
    runs = [_summary(run) for run in saved]
    for note in notes:
        warn(note)
    if as_json:
        print_json({"runs": runs, "notes": notes})
    else:
        _print_runs(runs)


def seal_notes(folder: Path, saved: list["Saved"]) -> list[str]:
    """Say so if saving these runs has broken a seal."""
    changed = {run.run_id for run in saved if run.action != "unchanged"}
    if not changed or not (folder / "freeze").is_dir():
        return []
    from reviewer.freeze.seals import sealed_runs

    sealed = changed & sealed_runs(folder)
    if not sealed:
        return []
    return [
        f"This changed {pluralise(len(sealed), 'sealed run')}. `reviewer verify` fails until "
        "`reviewer amend --why TEXT --supersede-all` records it."
    ]


def _summary(run: "Saved") -> dict[str, Any]:
    findings = run.numbered.findings.values()
    return {
        "run_id": run.run_id,
        "action": run.action,
        "findings": len(findings),
        "possible": sum(finding["certainty"] == "possible" for finding in findings),
        "types": dict(sorted(Counter(finding["type"] for finding in findings).items())),
        "new": len(run.numbered.new),
        "gone": len(run.numbered.gone),
        "files": run.files,
    }


def _print_runs(runs: list[dict[str, Any]]) -> None:
    columns = ("action", "findings", "possible", "new", "gone")
    if len(runs) <= _MOST_RUNS_LISTED:
        print_table(
            ("run", "result", *columns[1:]), [[run["run_id"], *map(run.get, columns)] for run in runs]
        )
    types: Counter[str] = Counter()
    for run in runs:
        types.update(run["types"])
    by_type = ", ".join(f"{count:,} {name}" for name, count in types.most_common())
    say(
        f"{pluralise(types.total(), 'finding')} in {pluralise(len(runs), 'run')}"
        + (f": {by_type}." if types else ".")
    )
    if all(run["action"] == "unchanged" for run in runs):
        say("Nothing changed.")
    else:
        say("See what they hit with `reviewer score`, or open the study with `reviewer`.")
