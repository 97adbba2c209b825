"""Reads files and folders of traces as the sessions of one run, holding only one trace at a time."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.sequences import shared_length
from reviewer.common.text import pluralise, quoted
from reviewer.redaction import TYPED
from reviewer.runs.tables import RecordedSession, RunTables
from reviewer.scanners.scan_tables import Output, OutputOptions
from reviewer.sessions.traces.failed_tests import FailedTests
from reviewer.sessions.traces.recognising import (
    files_under,
    is_recording,
    is_zip,
    read_trace,
    reading_a_trace,
)
from reviewer.sessions.traces.rows import event_rows, moment_of, page_of, redactor_for
from reviewer.sessions.traces.steps import DamagedTrace, RecordedTrace
from reviewer.sessions.traces.table import is_events_table, read_table
from reviewer.study.settings import Settings

_KINDS = "browser-use histories, Playwright trace.zip files, rrweb recordings and tables of events"
_ENDING = re.compile(r"\.\w+(?:\.gz)?$", re.IGNORECASE)
_MOST_NAMED = 5


def is_trace(path: Path, settings: Settings) -> bool:
    """Tell, without reading all of it, whether a file is for this importer and not a scanner's report."""
    return is_zip(path) or is_recording(path) or is_events_table(path, settings)


def trace_files(folder: Path) -> list[Path]:
    """List the browser-use, Playwright and rrweb traces in a folder, at any depth."""
    return list(filter(is_recording, files_under(folder)))


def read_traces(
    paths: Sequence[Path], settings: Settings, options: OutputOptions, job: Job | None = None
) -> Output:
    """Give a run whose sessions are read on demand. The rest is complete once they are read to their end."""
    reader = _Reader(settings, options)
    reader.output.tables.sessions = reader.sessions(paths, job or Job())
    return reader.output


class _Reader:
    def __init__(self, settings: Settings, options: OutputOptions) -> None:
        self.output = Output(RunTables())
        self.notes = self.output.notes
        self._tests = FailedTests()
        self._settings = settings
        self._options = options
        self._ids: set[str] = set()
        self._damaged: list[str] = []
        self._cautioned: dict[str, list[str]] = defaultdict(list)
        self._has_pictures = False

    def sessions(self, paths: Sequence[Path], job: Job) -> Iterator[RecordedSession]:
        files = _named_files(paths)
        for number, (path, name, was_given) in enumerate(files):
            job.step(f"Reading {name}", number / len(files))
            try:
                yield from self._read_file(Path(path), name, was_given)
            except DamagedTrace as error:
                if was_given:
                    raise
                # It is kept as a session, so that the run is not taken for a smaller one that went well.
                self._damaged.append(str(error))
                yield RecordedSession(
                    self._session(_ENDING.sub("", name)) | {"usable": False, "outcome": "broken"}
                )
        if not self.output.formats:
            places = ", ".join(map(str, paths))
            found = f"There is no readable trace among the {pluralise(len(files), 'file')} in {places}."
            raise ReviewerError(*self._damaged[:_MOST_NAMED], f"{found} These are read: {_KINDS}.")
        self._tests.fill(self.output.tables)
        self._write_notes()

    def _read_file(self, path: Path, name: str, was_given: bool) -> Iterator[RecordedSession]:
        with reading_a_trace(name):
            trace = read_trace(path, name, self._settings, self.notes) if path.is_file() else None
            session = trace and self._recorded(trace, name)
            del trace
        if session:
            yield session
        elif is_events_table(path, self._settings):
            yield from (
                self._recorded(trace, name) for trace in read_table(path, name, self._settings, self.notes)
            )
        elif was_given:
            problem = "is not a trace" if path.exists() else "doesn't exist"
            raise ReviewerError(f"{name} {problem}. These are read: {_KINDS}.")
        else:
            self.output.passed_over += 1

    def _session(self, wanted: str) -> dict[str, Any]:
        """Start a session's row. Its id is also its persona, which pairs it with its twin in the control."""
        session_id, copy = wanted, 1
        while session_id in self._ids:
            copy += 1
            session_id = f"{wanted} ({copy})"
        self._ids.add(session_id)
        goal = self._options.goal_page
        return {"session_id": session_id, "persona": session_id, "usable": True, "goal_page": goal}

    def _recorded(self, trace: RecordedTrace, name: str) -> RecordedSession:
        redactor = redactor_for(trace, self._options.kept)
        events = list(event_rows(trace, redactor, self._options.screenshots))
        own_id = redactor.identifier(trace.session.pop("session_id", None) or "")
        if own_id in self._ids:
            trace.cautions.append("an id that an earlier file had too, and got a number")
        session = self._session(own_id or _ENDING.sub("", name))
        if not any(step.acts for step in trace.steps):
            session["usable"] = False
            trace.cautions.append("no action that reached a page, which makes a session unusable")
        goal_page = page_of(trace.session.pop("goal_page", session["goal_page"]), redactor)
        for column, fact in trace.session.items():
            session[column] = redactor.text(fact) if isinstance(fact, str) else fact
        if trace.steps and (start := moment_of(trace, trace.steps[0])):
            self.output.run["started_at"] = min(start, self.output.run.get("started_at", start))
        if redactor.renamed_pages:
            trace.cautions.append(
                f"typed text in the path of a page, which now reads {TYPED} and may match no defect"
            )
        for caution in trace.cautions:
            self._cautioned[caution].append(name)
        self._tests.note(session["session_id"], trace, redactor)
        self.output.formats[trace.format] += 1
        self._has_pictures |= any(step.screenshot for step in trace.steps)
        return RecordedSession(session | {"goal_page": goal_page}, events)

    def _write_notes(self) -> None:
        for caution, names in self._cautioned.items():
            if len(names) == 1:
                self.notes.append(f"The session in {quoted(names[0])} has {caution}.")
            else:
                self.notes.append(
                    f"{len(names):,} sessions, the first in {quoted(names[0])}, have {caution}."
                )
        self.notes += [
            f"{problem} Its session is marked unusable." for problem in self._damaged[:_MOST_NAMED]
        ]
        if len(self._damaged) > _MOST_NAMED:
            self.notes.append(f"In all, {len(self._damaged):,} traces are damaged, and marked unusable.")
        if self._options.screenshots and not self._has_pictures:
            self.notes.append(
                "No screenshot was found, in the traces or beside them, that is sure to show no typed text."
            )


def _named_files(paths: Sequence[Path]) -> list[tuple[str, str, bool]]:
    """List each file once, with its name in messages and ids, and whether it was named by itself.

    Names are paths from the folder that holds everything given, so none says where on the machine that is.
    """
    absolute = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100
    folders = [path if path.is_dir() else path.parent for path in absolute]
    shared = shared_length(folder.parts for folder in folders)
    files: dict[str, tuple[str, str, bool]] = {}
    for given in absolute:
        for path in files_under(given) if given.is_dir() else [given]:
            name = "/".join(path.parts[max(shared, len(given.parts) - 3) :])
            files.setdefault(str(path), (str(path), name, path == given))
    return sorted(files.values(), key=lambda file: (file[1], file[0]))
