"""The folder in which an arm works, and what is kept of it afterwards."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.redaction import Redactor
from reviewer.sessions.traces.reading import trace_files
from reviewer.study.folder import table_of

_MOST_KEPT_BYTES = 2_000_000
_TEXT_SUFFIXES = (".json", ".jsonld", ".sarif", ".xml", ".txt", ".log")


@contextmanager
def scratch_folder(study: Path) -> Iterator[Path]:
    """Make a folder whose name says nothing of the arm.

    Hold the harness's lock, because this also clears what a killed run left.
    """
    prefix = f"reviewer-arm-{hashlib.sha256(os.fsencode(study)).hexdigest()[:12]}-"
    for leftover in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def keep_redacted(log: Path, output: Path, kept: Path, redactor: Redactor) -> None:
    """Copy the end of the log and the reports to `kept`, in place of an earlier attempt's.

    Traces, tables and pictures hold secrets that can't be found in them as text, so they are not kept.
    """
    shutil.rmtree(kept, ignore_errors=True)
    with suppress(OSError, ReviewerError):
        kept.mkdir(parents=True)
        with log.open("rb") as file:
            if file.seek(max(0, log.stat().st_size - _MOST_KEPT_BYTES)):
                file.readline()
            _write(kept / log.name, file.read(), redactor)
        traces = set(trace_files(output))
        for path in output.rglob("*"):
            name = path.relative_to(output).as_posix()
            is_report = path.suffix in _TEXT_SUFFIXES and path not in traces and not table_of(name)
            if (
                is_report
                and path.is_file()
                and not path.is_symlink()
                and path.stat().st_size <= _MOST_KEPT_BYTES
            ):
                _write(kept / output.name / name, path.read_bytes(), redactor)


def _write(path: Path, content: bytes, redactor: Redactor) -> None:
    # In UTF-16 no secret would be recognised.
    text = content.replace(b"\0", b"").decode(errors="replace")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(redactor.text(text), encoding="utf-8")
