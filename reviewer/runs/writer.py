"""Adds runs to a study, and replaces them. Everything is drafted and checked before the study changes."""

import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.locks import record_lock
from reviewer.common.text import pluralise, quoted
from reviewer.runs.change import RunChange
from reviewer.runs.checks import check_agrees, check_defects
from reviewer.runs.draft import RunDraft
from reviewer.runs.files import UNFINISHED, RunFiles, is_run_file, read_rows
from reviewer.runs.numbering import Numbered, number_rows
from reviewer.runs.tables import Cells, Detected, RunTables
from reviewer.study.detections import detection_file, record_detection
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import read_settings


class Saved(NamedTuple):
    """What became of one run. `action` is added, replaced or unchanged, and `files` are those written."""

    run_id: str
    action: str
    numbered: Numbered
    files: list[str]
    notes: list[str]
    sessions: int = 0
    events: int = 0


class NewRun(NamedTuple):
    """One of several runs to save, as the arguments of `save_run`."""

    run_id: str
    run: Cells
    tables: RunTables


class _Pending(NamedTuple):
    saved: Saved
    change: RunChange
    is_detected: bool


class RunDiffers(ReviewerError):
    """The study already has another result for the run, and `replace` wasn't given."""


def check_run(folder: Path, run_id: str, run: Cells) -> None:
    """Raise now what `save_run` would say of the run's id and row, before long work is spent on it."""
    with _writing(folder, [run_id.strip()]) as writer:
        writer.run_row(run_id.strip(), run)


def save_run(folder: Path, run_id: str, run: Cells, tables: RunTables, replace: bool = False) -> Saved:
    """Add one run to the study, or replace all that was saved for it before.

    `run` holds columns of the runs table. One that is left out keeps what the run has, and None empties
    it. The status is ok unless `run` says otherwise. `run` is read again after the sessions, so a stream
    may add to it. If the user's own table has the run, that row stays, and must agree.
    """
    return save_runs(folder, [NewRun(run_id.strip(), run, tables)], replace)[0]


def save_runs(folder: Path, runs: Sequence[NewRun], replace: bool = False) -> list[Saved]:
    """Save several runs as `save_run` does. If one is refused, none changes."""
    with _writing(folder, [run.run_id for run in runs]) as writer:
        drafted = [writer.draft_run(run, replace) for run in runs]
        return [writer.commit(pending) for pending in drafted]


def save_detected(folder: Path, detected: Mapping[str, Detected], replace: bool = False) -> list[Saved]:
    """Replace what the signals found in each run, and nothing else. If one run is refused, none changes.

    Detected findings have files of their own, so a run keeps the findings that it has from elsewhere.
    """
    with _writing(folder, list(detected)) as writer:
        drafted = [writer.draft_detection(run_id, found) for run_id, found in detected.items()]
        differing = [pending.saved.run_id for pending in drafted if pending.saved.action == "replaced"]
        if differing and not replace:
            raise RunDiffers(
                f"This differs from what was detected before in {pluralise(len(differing), 'run')}: "
                f"{quoted(', '.join(differing))}. Add --replace to update it and keep its rulings."
            )
        return [writer.commit(pending) for pending in drafted]


@contextmanager
def _writing(folder: Path, run_ids: Sequence[str]) -> Iterator["_Writer"]:
    for run_id in run_ids:
        if not run_id or not run_id.isprintable():
            raise ReviewerError(f"{quoted(run_id)} can't be a run's id: give --run some text on one line.")
    # Before the lock, which would leave a cache in a folder that is no study.
    if not (folder / "defects.csv").is_file() and not table_files(folder)["defects"]:
        raise ReviewerError(f"{folder} has no defects table. Start a study with `reviewer init`, or use -C.")
    try:
        with (
            record_lock(folder, "import"),
            tempfile.TemporaryDirectory(prefix="draft-", dir=cache_folder(folder)) as drafts,
        ):
            yield _Writer(folder, Path(drafts), run_ids)
    except OSError as error:
        raise ReviewerError(f"Can't write in {folder}: {error.strerror or error}.") from error


class _Writer:
    def __init__(self, folder: Path, drafts: Path, run_ids: Sequence[str]) -> None:
        self._folder = folder
        self._drafts = drafts
        self._settings = read_settings(folder)
        self._files = table_files(folder)
        self._ours = {run_id: RunFiles(folder, self._settings, run_id) for run_id in run_ids}
        self._read: dict[tuple[str, str], dict[str, list[Cells]]] = {}

    def _rows(self, table: str, part: str, run_id: str) -> list[Cells]:
        """A run's rows in one part of a table: its `saved` file, its `detected` file or the `user`'s files.

        Each part is read once for all the runs that are being written. Other runs' files are never read.
        """
        if (table, part) not in self._read:
            if part == "user":
                ours = {name for files in self._ours.values() for name in files.names()}
                names = [name for name in self._files[table] if name not in ours and not is_run_file(name)]
            else:
                wanted = {files.name(table, part == "detected") for files in self._ours.values()}
                names = [name for name in self._files[table] if name in wanted]
            by_run: dict[str, list[Cells]] = defaultdict(list)
            for row in read_rows(self._folder, self._settings, TABLES[table], names, list(self._ours)):
                by_run[row["run_id"]].append(row)
            self._read[table, part] = by_run
        return self._read[table, part][run_id]

    def run_row(self, run_id: str, given: Cells) -> Cells | None:
        """Check the run's row and return it, or None where the user's own table has the run."""
        check_defects(self._folder, self._settings, self._files["defects"], given.get("defect_id"))
        own = self._rows("runs", "user", run_id)
        if own:
            check_agrees(run_id, own[0], given)
            return None
        before = self._rows("runs", "saved", run_id)
        row = {**(before[0] if before else {}), "status": "ok", "failure": None, **given}
        draft = RunDraft(self._drafts / "check", self._ours[run_id])
        draft.write_table("runs", [row])
        read_rows(draft.folder, self._settings, TABLES["runs"], draft.names)
        return row

    def draft_run(self, new: NewRun, replace: bool) -> _Pending:
        run_id, run, tables = new
        checked = dict(run)
        row = self.run_row(run_id, run)
        draft = self._new_draft(run_id)
        draft.write_sessions(tables.sessions)
        if run != checked:
            row = self.run_row(run_id, run)
        detected = tables.detect(draft.folder) if tables.detect else None

        users = self._rows("findings", "user", run_id)
        earlier = self._rows("findings", "saved", run_id)
        numbered = number_rows(tables.findings, earlier, _ids(users), self._settings.pages.keep_query)
        if numbered.findings or detected is None:
            draft.write_table("findings", list(numbered.findings.values()))
        for table, rows in (
            ("evidence", tables.evidence),
            ("scanned", tables.scanned),
            ("tested", tables.tested),
        ):
            if rows:
                draft.write_table(table, rows)
        taken = _ids(users) | numbered.findings.keys()
        numbered = numbered.joined(self._draft_detected(draft, run_id, detected, taken))
        if row is not None:
            draft.write_table("runs", [row])

        notes = []
        if users:
            notes.append(f"Your own table also has {pluralise(len(users), 'finding')} in this run.")
        saved = Saved(run_id, "unchanged", numbered, [], notes, draft.sessions, draft.events)
        change = RunChange(draft, draft.files.names(), row, with_screenshots=True)
        if change.differing_files():
            existed = change.has_findings() and not self._was_interrupted(run_id)
            saved = saved._replace(action="replaced" if existed else "added", files=change.written())
        if saved.action == "replaced" and not replace:
            raise RunDiffers(
                f"The run {quoted(run_id)} was already imported, and this differs from it "
                f"({len(numbered.new):,} new, {len(numbered.gone):,} gone). "
                "Add --replace to update it and keep its rulings, or choose another --run."
            )
        self._check_evidence(run_id, numbered)
        return _Pending(saved, change, detected is not None)

    def draft_detection(self, run_id: str, detected: Detected) -> _Pending:
        draft = self._new_draft(run_id)
        taken = _ids(self._rows("findings", "user", run_id) + self._rows("findings", "saved", run_id))
        numbered = self._draft_detected(draft, run_id, detected, taken)
        self._check_evidence(run_id, numbered)
        change = RunChange(
            draft, [draft.files.name(table, detected=True) for table in ("findings", "evidence")]
        )
        saved = Saved(run_id, "unchanged", numbered, [], [])
        if change.differing_files():
            action = "replaced" if change.has_findings() else "added"
            saved = saved._replace(action=action, files=change.written())
        return _Pending(saved, change, is_detected=True)

    def commit(self, pending: _Pending) -> Saved:
        saved, change, is_detected = pending
        stem = change.draft.files.stem
        if saved.action != "unchanged":
            change.apply()
        if is_detected:
            record_detection(self._folder, stem, saved.run_id, self._settings)
        else:
            (self._folder / detection_file(stem)).unlink(missing_ok=True)
        return saved

    def _new_draft(self, run_id: str) -> RunDraft:
        files = self._ours[run_id]
        return RunDraft(self._drafts / files.stem, files)

    def _draft_detected(
        self, draft: RunDraft, run_id: str, detected: Detected | None, taken: Collection[str]
    ) -> Numbered:
        findings, evidence = detected or Detected([])
        unnumbered = [{**finding, "finding_id": None} for finding in findings]
        earlier = self._rows("findings", "detected", run_id)
        numbered = number_rows(unnumbered, earlier, taken, self._settings.pages.keep_query)
        if detected is None:
            return numbered
        draft.write_table("findings", list(numbered.findings.values()), detected=True)
        if evidence:
            final_ids = {row["finding_id"]: id for row, id in zip(findings, numbered.ids, strict=True)}
            rows = [{**row, "finding_id": final_ids[row["finding_id"]]} for row in evidence]
            draft.write_table("evidence", rows, detected=True)
        return numbered

    def _was_interrupted(self, run_id: str) -> bool:
        return any(row.get("failure") == UNFINISHED for row in self._rows("runs", "saved", run_id))

    def _check_evidence(self, run_id: str, numbered: Numbered) -> None:
        if not numbered.gone:
            return
        orphaned = sorted(_ids(self._rows("evidence", "user", run_id)) & numbered.gone.keys())
        if orphaned:
            raise ReviewerError(
                f"The evidence table points at findings of {quoted(run_id)} that would be gone: "
                f"{quoted(', '.join(orphaned))}. Remove those rows, or choose another --run."
            )


def _ids(rows: Iterable[Cells]) -> set[str]:
    return {row["finding_id"] for row in rows}
