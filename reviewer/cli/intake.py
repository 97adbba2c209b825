"""`reviewer init` and `reviewer import`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reviewer.cli.options import example, json_option, open_workspace, study_option
from reviewer.cli.output import print_json, print_table, say, warn
from reviewer.common.text import one_line, pluralise

if TYPE_CHECKING:
    from reviewer.importers.importing import Imported
    from reviewer.importers.scanners.scan import Finding, Scan

_LISTED = 20


@click.command("init", epilog=example("reviewer init my-study"))
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
@json_option
def init_command(folder: Path, as_json: bool) -> None:
    """Start a study from commented templates.

    A file that is already there is left as it is.
    """
    from reviewer.study.create import create_study

    written, kept = create_study(folder)
    if as_json:
        print_json({"written": written, "kept": kept})
        return
    if written:
        say(f"Wrote {', '.join(written)} in {folder}.")
    if kept:
        say(f"Left as they were: {', '.join(kept)}.")
    say(
        "\nNext, in that folder:\n"
        "  1. List your defects in the defects table, and look through study.toml.\n"
        "  2. Commit, and fix the rules before the results:  reviewer freeze\n"
        "  3. Add a scanner's reports:  reviewer import clean.json --run control\n"
        "                               reviewer import seeded.json --run seeded --defect ID\n"
        "     or run your detector:     reviewer run --target REPO -- COMMAND\n"
        "  4. Open the study:           reviewer"
    )


@click.command(
    "import",
    epilog=example(
        "reviewer import clean.json --run control --population axe",
        "reviewer import seeded.json --run seeded --population axe --defect no_alt",
    ),
)
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--run", "run_id", required=True, metavar="ID", help="The run that the files make up.")
@click.option(
    "--defect", multiple=True, metavar="ID", help="What was planted; none in a control. Repeatable."
)
@click.option("--population", help="Who or what looked, such as the scanner's name.")
@click.option("--pairing", help="The task. A run's controls share its population and pairing.")
@click.option("--replicate", help="Tells identical reruns apart.")
@click.option("--page", help="The page, where a report names none, or one that you call otherwise.")
@click.option(
    "--category",
    "categories",
    multiple=True,
    metavar="NAME",
    help="Lighthouse's audits to take, or `all`. By default, accessibility. Repeatable.",
)
@click.option("--replace", is_flag=True, help="Update a run that was imported before, keeping its rulings.")
@study_option
@json_option
def import_command(
    paths: tuple[Path, ...],
    run_id: str,
    defect: tuple[str, ...],
    page: str | None,
    categories: tuple[str, ...],
    replace: bool,
    folder: Path,
    as_json: bool,
    **arm: str | None,
) -> None:
    """Add scanners' reports to the study, as one run.

    It recognises SARIF 2.1.0, axe-core, Lighthouse, pa11y and pa11y-ci, and takes failures only.
    """
    from reviewer.importers.importing import import_scans
    from reviewer.importers.scanners.reports import read_report

    scans = [read_report(path, categories) for path in {path.absolute(): path for path in paths}.values()]
    arm["defect_id"] = ";".join(defect) if defect else None
    imported = import_scans(folder, scans, run_id, arm, page, replace)
    if as_json:
        print_json(_document(scans, imported))
    else:
        _describe(scans, imported)
    if imported.failure:
        warn(f"The scan didn't finish, so the run is marked failed and is never a miss: {imported.failure}")
    for note in imported.notes:
        warn(note)
    if imported.action == "replaced":
        _note_stale_calls(folder, imported.run_id)
        _note_seal(folder, imported.run_id)


def _document(scans: list["Scan"], imported: "Imported") -> dict[str, object]:
    def listed(findings: Mapping[str, "Finding"]) -> list[dict[str, str | None]]:
        return [
            {"finding_id": id, "type": f.type, "page": f.page or None, "element": f.element or None}
            for id, f in findings.items()
        ]

    return {
        "run_id": imported.run_id,
        "action": imported.action,
        "failure": imported.failure or None,
        "findings": len(imported.numbered.findings),
        "new": listed(imported.numbered.new),
        "gone": listed(imported.numbered.gone),
        "reports": [
            {
                "file": scan.name,
                "format": scan.format,
                "findings": len(scan.findings),
                "left": dict(scan.left),
            }
            for scan in scans
        ],
        "written": imported.files,
    }


def _describe(scans: list["Scan"], imported: "Imported") -> None:
    for scan in scans:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in scan.left.most_common())
        left = f"; left {pluralise(scan.left.total(), 'other result')}: {reasons}" if reasons else ""
        say(f"{scan.name} ({scan.format}): {pluralise(len(scan.findings), 'failure')}{left}.")
    findings, new, gone = imported.numbered
    run = f"run {one_line(imported.run_id)}"
    if imported.action == "unchanged":
        say(f"Nothing changed: the {run} already has {pluralise(len(findings), 'finding')} from this report.")
    elif imported.action == "added":
        say(f"Added {pluralise(len(findings), 'finding')} as the {run}, in {' and '.join(imported.files)}.")
    else:
        say(f"Replaced the {run}: {len(new):,} new, {len(gone):,} gone, {len(findings) - len(new):,} kept.")
        for title, changed in (("new", new), ("gone", gone)):
            if rows := [(id, f.type, f.page, f.element) for id, f in changed.items()]:
                more = f" (the first {_LISTED}; --json lists all)" if rows[_LISTED:] else ""
                print_table(["id", "type", "page", "element"], rows[:_LISTED], title + more)


def _note_stale_calls(folder: Path, run_id: str) -> None:
    if not (folder / "rulings").is_dir():
        return
    standing = open_workspace(folder).record.standing
    claims = [claim for s in standing.subjects() if s.scope == run_id for claim in standing.history(s)]
    if stale := sum(standing.claim_status(claim) == "stale" for claim in claims):
        warn(
            f"Stale on this run, and kept for another look: {pluralise(stale, 'call')}."
            " See `reviewer rulings`."
        )


def _note_seal(folder: Path, run_id: str) -> None:
    from reviewer.freeze.seals import read_seals

    if any(seal.run_id == run_id for seal in read_seals(folder)):
        warn("This control is sealed: `reviewer verify` fails while its findings differ from the seal.")
