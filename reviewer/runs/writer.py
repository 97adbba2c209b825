"""Adds runs to a study, and replaces them. Everything is drafted and checked, and then saved in one step."""

import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.locks import record_lock
from reviewer.common.sequences import group_by
from reviewer.common.text import pluralise, quoted
from reviewer.redaction import Redactor
from reviewer.runs.checks import check_agrees, check_defects
from reviewer.runs.draft import RunDraft
from reviewer.runs.files import RunFiles, read_rows
from reviewer.runs.kept import kept_by
from reviewer.runs.numbering import Numbered, number_rows
from reviewer.runs.tables import Cells, Detected, RunTables
from reviewer.study.detections import detection_file, record_detection
from reviewer.study.folder import is_run_file, table_files
from reviewer.study.saving import save_together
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
    """A run that is ready to save. `old` are the study's files that its draft takes the place of."""

    saved: Saved
    draft: RunDraft
    old: list[str]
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
    may add to it. Its `screenshot` may be the picture itself, as an event's may. If the user's own table has
    the run, that row stays, and must agree.
    """
    return save_runs(folder, [NewRun(run_id.strip(), run, tables)], replace)[0]


def save_runs(folder: Path, runs: Sequence[NewRun], replace: bool = False) -> list[Saved]:
    """Save several runs as `save_run` does. If one is refused, none changes."""
    with _writing(folder, [run.run_id for run in runs]) as writer:
        return writer.commit([writer.draft_run(run, replace) for run in runs])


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
        return writer.commit(drafted)


@contextmanager
def _writing(folder: Path, run_ids: Sequence[str]) -> Iterator["_Writer"]:
    for run_id in run_ids:
        if not run_id or not run_id.isprintable():
            raise ReviewerError(f"{quoted(run_id)} can't be a run's id: give --run some text on one line.")
    # Before the lock, which would leave a cache in a folder that is no study.
    if not (folder / "defects.csv").is_file() and not table_files(folder)["defects"]:
        raise ReviewerError(f"{folder} has no defects table. Start a study with `reviewer init`, or use -C.")
    try:
        with record_lock(folder, "import"):
            cache = cache_folder(folder)
            for left_by_a_kill in cache.glob("draft-*"):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)
            with tempfile.TemporaryDirectory(
                prefix="draft-", dir=cache, ignore_cleanup_errors=True
            ) as drafts:
                yield _Writer(folder, Path(drafts), run_ids)
    except OSError as error:
        raise ReviewerError(f"Can't write in {folder}: {error.strerror or error}.") from error


class _Writer:
    def __init__(self, folder: Path, drafts: Path, run_ids: Sequence[str]) -> None:
        self._folder = folder
        self._drafts = drafts
        self._settings = read_settings(folder)
        self._files = table_files(folder)
        self._redactor = Redactor(kept=kept_by(folder, self._settings))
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
            rows = read_rows(self._folder, self._settings, TABLES[table], names, list(self._ours))
            self._read[table, part] = group_by(rows, lambda row: row["run_id"])
        return self._read[table, part].get(run_id, [])

    def run_row(self, run_id: str, given: Cells) -> Cells | None:
        """Check the run's row and return it, or None where the user's own table has the run."""
        check_defects(self._folder, self._settings, given.get("defect_id"))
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
        numbered = self._numbered(tables.findings, self._rows("findings", "saved", run_id), _ids(users))
        if numbered.findings or detected is None:
            draft.write_table("findings", list(numbered.findings.values()))
        for table in ("evidence", "scanned", "tested"):
            if rows := getattr(tables, table):
                draft.write_table(table, rows)
        taken = _ids(users) | numbered.findings.keys()
        numbered = numbered.joined(self._draft_detected(draft, run_id, detected, taken))
        if row is not None:
            draft.write_table("runs", [row])

        notes = []
        if users:
            notes.append(f"Your own table also has {pluralise(len(users), 'finding')} in this run.")
        action = self._action(draft, draft.files.names())
        if action == "replaced" and not replace:
            raise RunDiffers(
                f"The run {quoted(run_id)} was already imported, and this differs from it "
                f"({len(numbered.new):,} new, {len(numbered.gone):,} gone). "
                "Add --replace to update it and keep its rulings, or choose another --run."
            )
        self._check_evidence(run_id, numbered)
        saved = Saved(run_id, action, numbered, [], notes, draft.sessions, draft.events)
        pictures = [name for name in draft.files.pictures() if name != (row or {}).get("screenshot")]
        return _Pending(saved, draft, draft.files.names() + pictures, detected is not None)

    def draft_detection(self, run_id: str, detected: Detected) -> _Pending:
        draft = self._new_draft(run_id)
        taken = _ids(self._rows("findings", "user", run_id) + self._rows("findings", "saved", run_id))
        numbered = self._draft_detected(draft, run_id, detected, taken)
        self._check_evidence(run_id, numbered)
        names = draft.files.detected_names()
        return _Pending(Saved(run_id, self._action(draft, names), numbered, [], []), draft, names, True)

    def commit(self, drafted: Sequence[_Pending]) -> list[Saved]:
        """Save all the runs in one step."""
        new = self._drafts / "new"
        new.mkdir()
        results, old = [], []
        for saved, draft, replaced, is_detected in drafted:
            if saved.action != "unchanged":
                saved = saved._replace(files=[name for name in draft.files.names() if name in draft.names])
                old += replaced
                for name in dict.fromkeys(draft.names + draft.pictures):
                    (new / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft.folder / name).rename(new / name)
            old.append(detection_file(draft.files.stem))
            if is_detected:
                record_detection(new, draft.files.stem, saved.run_id, self._settings)
            results.append(saved)
        gone = [name for name in old if (self._folder / name).exists() and not (new / name).exists()]
        if gone or any(new.iterdir()):
            save_together(self._folder, new, gone)
        return results

    def _action(self, draft: RunDraft, names: list[str]) -> str:
        if not draft.differs(names):
            return "unchanged"
        has_findings = any(name.startswith("findings/") and (self._folder / name).is_file() for name in names)
        return "replaced" if has_findings else "added"

    def _new_draft(self, run_id: str) -> RunDraft:
        files = self._ours[run_id]
        return RunDraft(self._drafts / files.stem, files, self._redactor)

    def _numbered(
        self, findings: Sequence[Cells], earlier: Sequence[Cells], taken: Collection[str]
    ) -> Numbered:
        """Compare findings as they would be stored. An earlier release may have stored them unredacted."""
        later, former = ([self._redactor.row(row) for row in rows] for rows in (findings, earlier))
        return number_rows(later, former, taken, self._settings.pages.keep_query)

    def _draft_detected(
        self, draft: RunDraft, run_id: str, detected: Detected | None, taken: Collection[str]
    ) -> Numbered:
        findings, evidence = detected or Detected([])
        unnumbered = [{**finding, "finding_id": None} for finding in findings]
        numbered = self._numbered(unnumbered, self._rows("findings", "detected", run_id), taken)
        if detected is None:
            return numbered
        draft.write_table("findings", list(numbered.findings.values()), detected=True)
        if evidence:
            final_ids = {row["finding_id"]: id for row, id in zip(findings, numbered.ids, strict=True)}
            rows = [{**row, "finding_id": final_ids[row["finding_id"]]} for row in evidence]
            draft.write_table("evidence", rows, detected=True)
        return numbered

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
