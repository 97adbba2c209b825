"""Writes a run's files into a folder of drafts, laid out like the study, a row at a time."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from reviewer.common.fingerprints import digest
from reviewer.common.times import format_iso
from reviewer.runs.files import RunFiles, header_of
from reviewer.runs.tables import Cells, RecordedSession
from reviewer.study.schema import TABLES


class RunDraft:
    """The files that a run is about to have. `names` lists its tables' files, as paths in the study."""

    def __init__(self, folder: Path, files: RunFiles) -> None:
        self.folder = folder
        self.names: list[str] = []
        self.sessions = 0
        self.events = 0
        self.files = files

    def write_table(self, table: str, rows: Sequence[Cells], detected: bool = False) -> None:
        """Write a whole table: its own columns, then any others that aren't empty, by name."""
        others = sorted({name for row in rows for name, value in row.items() if value not in (None, "")})
        with ExitStack() as stack:
            file = self._open(stack, table, others, detected)
            for row in rows:
                file.write(row)

    def write_sessions(self, sessions: Iterable[RecordedSession]) -> None:
        """Write the sessions, events and screenshots as they come. A table without rows gets no file."""
        session_file = event_file = None
        with ExitStack() as stack:
            for session, events in sessions:
                own_id = {}
                if session is not None:
                    session_file = session_file or self._open(stack, "sessions", session)
                    session_file.write(session)
                    self.sessions += 1
                    own_id = {"session_id": session["session_id"]}
                for event in events:
                    row = {**event, **own_id}
                    if isinstance(row.get("screenshot"), (bytes, Path)):
                        row["screenshot"] = self._write_screenshot(row)
                    event_file = event_file or self._open(stack, "events", row)
                    event_file.write(row)
                    self.events += 1

    def _open(
        self, stack: ExitStack, table: str, others: Iterable[str], detected: bool = False
    ) -> "_TableFile":
        name = self.files.name(table, detected)
        self.names.append(name)
        file = _TableFile(self.folder / name, table, others, self.files)
        stack.callback(file.close)
        return file

    def _write_screenshot(self, event: Cells) -> str:
        """Name a picture by its session and step, so that the same steps give the same events."""
        picture = event["screenshot"]
        data = picture.read_bytes() if isinstance(picture, Path) else picture
        suffix = ".jpg" if data.startswith(b"\xff\xd8") else ".png"
        name = f"{self.files.screenshots}/{digest(str(event['session_id']))[:10]}-{int(event['seq'])}{suffix}"
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return name


class _TableFile:
    """A CSV file whose header grows when a later row brings a new column."""

    def __init__(self, path: Path, table: str, others: Iterable[str], files: RunFiles) -> None:
        self._path = path
        self._table = table
        self._files = files
        self._columns = dict.fromkeys([*(column.name for column in TABLES[table].columns), *others])
        self._columns_in_header = len(self._columns)
        self._rows_of_width: Counter[int] = Counter()
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        self._writer = csv.writer(self._file, lineterminator="\n")
        self._writer.writerow(header_of(files.settings, table, list(self._columns)))

    def write(self, row: Cells) -> None:
        cells = self._columns.copy()
        for name, value in row.items():
            if value is not None and value != "":
                cells[name] = spelled(value)
        cells["run_id"] = self._files.run_id
        if len(cells) > len(self._columns):
            self._columns = dict.fromkeys(cells)
        self._writer.writerow(cells.values())
        self._rows_of_width[len(cells)] += 1

    def close(self) -> None:
        self._file.close()
        if len(self._columns) > self._columns_in_header:
            self._widen()

    def _widen(self) -> None:
        narrow = self._path.replace(self._path.with_name(".narrow"))
        with (
            narrow.open(encoding="utf-8", newline="") as source,
            self._path.open("w", encoding="utf-8", newline="") as target,
        ):
            header = header_of(self._files.settings, self._table, list(self._columns))
            csv.writer(target, lineterminator="\n").writerow(header)
            rows = _whole_rows(source)
            next(rows)
            for width, count in self._rows_of_width.items():
                padding = "," * (len(self._columns) - width)
                target.writelines(f"{row}{padding}\n" for row in islice(rows, count))
        narrow.unlink()


def _whole_rows(lines: Iterable[str]) -> Iterator[str]:
    """Join the lines of each row of a CSV file that we wrote: a row ends outside any quotes."""
    row = ""
    for line in lines:
        row += line
        if row.count('"') % 2 == 0:
            yield row.removesuffix("\n")
            row = ""


def spelled(value: Any) -> str:
    """Spell a value as a table's cell. A time without a zone is taken as UTC."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime):
        return format_iso(value)
    if isinstance(value, (list, tuple)):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return "" if value is None else str(value)
