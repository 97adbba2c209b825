"""Writing files so that a crash leaves the old content or the new, never a part."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted


def write_atomically(path: Path, content: str | bytes) -> None:
    """On return the content is on disk under its name. Text is UTF-8, with its line endings kept."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        _make_folder(path.parent)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise ReviewerError(f"Can't write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    # Windows, and some network file systems, can't sync a folder.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def safe_path(base: Path, stored: str, boundary: Path | None = None) -> Path:
    """The file that a stored path names, refused if it leads out of `boundary` (by default `base`)."""
    limit = (boundary or base).resolve()
    if "\0" in stored or PureWindowsPath(stored).anchor:
        raise ReviewerError(f"The path {quoted(stored)} must be relative, and stay inside {limit}.")
    path = base / stored
    if not Path(os.path.realpath(path)).is_relative_to(limit):
        raise ReviewerError(f"The path {quoted(stored)} leads outside {limit}.")
    return path


def list_files(folder: Path, child: str, suffix: str) -> list[str]:
    """List the visible files in `folder/child` that end in `suffix`, as sorted paths from `folder`."""
    try:
        with os.scandir(folder / child) as entries:
            names = [entry.name for entry in entries if entry.is_file()]
    except OSError:
        return []
    return [f"{child}/{name}" for name in sorted(names) if name.lower().endswith(suffix) and name[0] != "."]
