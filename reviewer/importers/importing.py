"""Adds reports to a study as one run. Everything is checked before anything is written."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.locks import record_lock
from reviewer.common.text import pluralise, quoted
from reviewer.importers.numbering import NumberedScan as Numbered
from reviewer.importers.numbering import number
from reviewer.importers.run_files import (
    UNFINISHED,
    Row,
    RunFiles,
    defects_in,
    finding_rows,
    is_control,
    read_rows,
    setting_of,
)
from reviewer.importers.scanners.reports import breakdown, detector_version, started_at
from reviewer.importers.scanners.scan import Finding, Scan, cell
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import read_settings

_FLAGS = {"defect_id": "--defect"}


class Imported(NamedTuple):
    """`action` is added, replaced or unchanged. `failure` says why the run is marked failed."""

    run_id: str
    action: str
    numbered: Numbered
    files: list[str]
    failure: str
    notes: list[str]


def import_scans(
    folder: Path,
    scans: Sequence[Scan],
    run_id: str,
    arm: Mapping[str, str | None],
    page: str | None = None,
    replace: bool = False,
) -> Imported:
    """`arm` holds columns of the run. One that is None keeps what the run has."""
    if not run_id.strip() or not run_id.isprintable():
        raise ReviewerError(f"{quoted(run_id)} can't be a run's id: give --run some text on one line.")
    if not table_files(folder)["defects"]:
        raise ReviewerError(f"{folder} has no defects table. Start a study with `reviewer init`, or use -C.")
    with record_lock(folder, "import"):
        given = {column: cell(value) for column, value in arm.items() if value is not None}
        return _Import(folder, run_id.strip(), given).save(scans, cell(page or ""), replace)


class _Import:
    def __init__(self, folder: Path, run_id: str, arm: dict[str, str]) -> None:
        self._folder = folder
        self._run_id = run_id
        self._arm = arm
        self._settings = read_settings(folder)
        self._files = table_files(folder)
        self._ours = RunFiles(folder, self._settings, run_id)
        self._runs = read_rows(folder, self._settings, TABLES["runs"], self._files["runs"])
        self._before = next((run for run in self._runs if run["run_id"] == run_id), {})
        self._notes: list[str] = []

    def save(self, scans: Sequence[Scan], page: str, replace: bool) -> Imported:
        self._check_defects()
        failure = breakdown(scans)
        run = self._run(scans, failure)
        numbered = self._number([finding for scan in scans for finding in self._on_page(scan, page)])
        text = self._ours.text("findings", finding_rows(numbered.findings))
        if self._ours.holds("findings", text) and (
            not run or self._ours.holds("runs", self._ours.text("runs", [run]))
        ):
            return Imported(self._run_id, "unchanged", numbered, [], failure, self._notes)
        existed = self._ours.has("findings") and self._before.get("failure") != UNFINISHED
        if existed and not replace:
            raise ReviewerError(
                f"The run {quoted(self._run_id)} was already imported, and this differs from it "
                f"({len(numbered.new):,} new, {len(numbered.gone):,} gone). "
                "Add --replace to update it and keep its rulings, or choose another --run."
            )
        if run:
            self._ours.check_run(run)
        self._check_evidence(numbered)
        self._note_missing_control(run or self._before)
        self._ours.write(run, {"findings": text})
        files = [self._ours.name(table) for table in (("runs", "findings") if run else ("findings",))]
        return Imported(
            self._run_id, "replaced" if existed else "added", numbered, files, failure, self._notes
        )

    def _check_defects(self) -> None:
        defects = read_rows(self._folder, self._settings, TABLES["defects"], self._files["defects"])
        known = [defect["defect_id"] for defect in defects]
        for defect_id in defects_in(self._arm.get("defect_id")):
            if defect_id not in (*known, "*"):
                raise ReviewerError(
                    f"--defect {quoted(defect_id)} is not in {self._files['defects'][0]}. "
                    f"{suggestion(defect_id, known)}"
                )

    def _run(self, scans: Sequence[Scan], failure: str) -> Row | None:
        """The row to write, or None where the user's own table has the run."""
        if not self._before or self._ours.has("runs"):
            facts = {"started_at": started_at(scans), "detector_version": detector_version(scans)}
            outcome = {"status": "failed" if failure else "ok", "failure": failure}
            return self._before | self._arm | {key: fact for key, fact in facts.items() if fact} | outcome
        own = f"Your runs table has the run {quoted(self._run_id)}"
        for column, value in self._arm.items():
            if set(defects_in(value)) != set(defects_in(self._before[column])):
                raise ReviewerError(
                    f"{own} with the {column} {quoted(self._before[column])}, not {quoted(value)}. "
                    f"Leave out {_FLAGS.get(column, '--' + column)}, or change the table."
                )
        if failure and self._before["status"] != "failed":
            raise ReviewerError(
                f"The scan didn't finish: {failure}.",
                f"{own} as ok. Set its status to failed, so that it is no miss, or scan again.",
            )
        return None

    def _on_page(self, scan: Scan, page: str) -> list[Finding]:
        """--page names the page of a report on one page. In others it only fills gaps."""
        several = len(scan.pages - {""}) > 1
        if page and several:
            self._notes.append(f"{scan.name} names several pages, which are kept in spite of --page.")
        if not page and (unplaced := sum(not finding.page for finding in scan.findings)):
            self._notes.append(
                f"{scan.name} gives no page for {pluralise(unplaced, 'finding')}, and a hit needs one. "
                "Import it with --page PAGE --replace."
            )
        return [f if not page or (several and f.page) else f._replace(page=page) for f in scan.findings]

    def _rows(self, table: str, names: Sequence[str]) -> list[Row]:
        return (
            read_rows(self._folder, self._settings, TABLES[table], names, [self._run_id])
            if self._before
            else []
        )

    def _number(self, findings: list[Finding]) -> Numbered:
        others = [name for name in self._files["findings"] if name != self._ours.name("findings")]
        taken = {row["finding_id"] for row in self._rows("findings", others)}
        if taken:
            self._notes.append(f"Your own table also has {pluralise(len(taken), 'finding')} in this run.")
        earlier = {
            row["finding_id"]: Finding(*(row.get(column) or "" for column in Finding._fields))
            for row in self._ours.rows("findings")
        }
        return number(findings, earlier, taken)

    def _check_evidence(self, numbered: Numbered) -> None:
        cited = self._rows("evidence", self._files["evidence"]) if numbered.gone else []
        if orphaned := sorted({row["finding_id"] for row in cited} & numbered.gone.keys()):
            raise ReviewerError(
                f"The evidence table points at findings of {quoted(self._run_id)} that would be gone: "
                f"{quoted(', '.join(orphaned))}. Remove those rows, or choose another --run."
            )

    def _note_missing_control(self, run: Row) -> None:
        controls = {
            setting_of(other) for other in self._runs if other["status"] == "ok" and is_control(other)
        }
        if not is_control(run) and setting_of(run) not in controls:
            self._notes.append(
                "This run has no control yet. Import a scan of the clean target with the same "
                "--population and --pairing, and no --defect."
            )
