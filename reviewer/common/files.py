"""A study's files: paths that stay inside it, and writes that a crash leaves old or new, never in part."""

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
        sync_folder(path.parent)
    except OSError as error:
        raise ReviewerError(f"Can't write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Put a folder's entries on disk, where that can be done: Windows and some network drives can't."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def safe_path(base: Path, stored: str, boundary: Path | None = None) -> Path:
    """Give the path by which to read, write or delete a file of a study. The file need not exist yet.

    `stored` is relative to `base`. It is refused if it leads out of `boundary` (by default `base`), by
    itself or through a link, or if it leads into git's own files.
    """
    limit = (boundary or base).resolve()
    if "\0" in stored or PureWindowsPath(stored).anchor:
        raise ReviewerError(f"The path {quoted(stored)} must be relative, and stay inside {limit}.")
    path = base / stored
    if _is_inside(path, limit):
        return path
    for part in (*reversed(Path(stored).parents[:-1]), Path(stored)):
        if (base / part).is_symlink() and not _is_inside(base / part, limit):
            raise ReviewerError(
                f"{quoted(part.as_posix())} is a link that leads outside {limit}, or into git's own files."
                " Put the file or folder itself there."
            )
    raise ReviewerError(f"The path {quoted(stored)} leads outside {limit}, or into git's own files.")


def is_visible(real: Path, folder: Path) -> bool:
    """Say whether a resolved path is inside a folder, and not hidden there as .env and .git/config are."""
    limit = folder.resolve()
    return real.is_relative_to(limit) and not any(
        part.startswith(".") for part in real.relative_to(limit).parts
    )


def _is_inside(path: Path, limit: Path) -> bool:
    real = Path(os.path.realpath(path))
    return real.is_relative_to(limit) and ".git" not in map(str.lower, real.relative_to(limit).parts)


def list_files(folder: Path, child: str, suffix: str) -> list[str]:
    """List the visible files in `folder/child` that end in `suffix`, as sorted paths from `folder`.

    A link that leads out of `folder` is refused.
    """
    try:
        with os.scandir(safe_path(folder, child)) as entries:
            files = [entry for entry in entries if entry.is_file() and entry.name.lower().endswith(suffix)]
    except OSError:
        return []
    visible = {f"{child}/{file.name}": file for file in files if not file.name.startswith(".")}
    for name, file in visible.items():
        if file.is_symlink():
            safe_path(folder, name)
    return sorted(visible)
