"""Writes a run's files into a folder of drafts, laid out like the study. Every row passes the redactor."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from reviewer.common.fingerprints import digest
from reviewer.redaction import Redactor
from reviewer.runs.csv_files import TableFile, same_rows
from reviewer.runs.files import RunFiles
from reviewer.runs.tables import Cells, RecordedSession
from reviewer.study.settings import Settings


class RunDraft:
    """The files that a run is about to have. `names` and `pictures` list them, as paths in the study."""

    def __init__(self, folder: Path, files: RunFiles, redactor: Redactor | None = None) -> None:
        self.folder = folder
        self.files = files
        self.names: list[str] = []
        self.pictures: list[str] = []
        self.sessions = 0
        self.events = 0
        self._redactor = redactor or Redactor()

    def write_table(self, table: str, rows: Sequence[Cells], detected: bool = False) -> None:
        """Write a whole table: its own columns, then any others that aren't empty, by name."""
        others = sorted({name for row in rows for name, value in row.items() if value not in (None, "")})
        with self._open(table, others, detected) as file:
            for row in rows:
                file.write(self._stored(row))

    def write_sessions(self, sessions: Iterable[RecordedSession]) -> None:
        """Write the sessions, events and screenshots as they come. A table without rows gets no file."""
        session_file = event_file = None
        with ExitStack() as stack:
            for session, events in sessions:
                own_id = {}
                if session is not None:
                    session_file = session_file or stack.enter_context(self._open("sessions", session))
                    session_file.write(self._stored(session))
                    self.sessions += 1
                    own_id = {"session_id": session["session_id"]}
                for event in events:
                    event_file = event_file or stack.enter_context(self._open("events", event))
                    event_file.write(self._stored({**event, **own_id}))
                    self.events += 1

    def differs(self, names: Iterable[str]) -> bool:
        """Tell whether saving this would add, change or remove any of these files of the study."""
        study = self.files.folder
        if {name for name in names if (study / name).is_file()} != set(self.names):
            return True
        return not all(same_rows(self.folder / name, study / name) for name in self.names)

    def _open(self, table: str, others: Iterable[str], detected: bool = False) -> closing[TableFile]:
        name = self.files.name(table, detected)
        self.names.append(name)
        return closing(TableFile(self.folder / name, table, self.files.settings, others))

    def _stored(self, row: Cells) -> Cells:
        cells = self._redactor.row(row) | {"run_id": self.files.run_id}
        if isinstance(picture := row.get("screenshot"), (bytes, Path)):
            cells["screenshot"] = self._write_screenshot(picture, row)
        return cells

    def _write_screenshot(self, picture: bytes | Path, row: Cells) -> str:
        """Name a picture by its session and step, so that the same steps give the same events."""
        data = picture.read_bytes() if isinstance(picture, Path) else picture
        stem = f"{digest(str(row['session_id']))[:10]}-{int(row['seq'])}" if "seq" in row else "run"
        suffix = ".jpg" if data.startswith(b"\xff\xd8") else ".png"
        name = f"{self.files.screenshots}/{stem}{suffix}"
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        self.pictures.append(name)
        return name


@contextmanager
def scratch_draft() -> Iterator[RunDraft]:
    """Give a draft that belongs to no study, and is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="reviewer-", ignore_cleanup_errors=True) as name:
        yield RunDraft(Path(name), RunFiles(Path(name), Settings(), "this run"))
