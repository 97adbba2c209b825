"""Who must open the study blind, known before the first frame is painted.

The rulings say so, but thousands take too long to read at every start. So the answer is kept with the
cache, and it counts only while no ruling has come or gone. A fresh clone has no answer, and waits for one.
"""

import json
from contextlib import suppress
from pathlib import Path

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.workspace import Workspace


def blinded_authors(workspace: Workspace) -> list[str]:
    """Return the authors who have made blind calls and have not unblinded since."""
    folder = workspace.folder
    times = _folder_times(folder)
    if not times:
        return []
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError, ReviewerError):
        kept = json.loads(_path(folder).read_bytes())
        if kept["times"] == times:
            return list(kept["authors"])

    from reviewer.rulings.blinding import is_blinded

    record = workspace.record
    record.refresh()
    candidates = {ruling.author for ruling in record.rulings if ruling.is_blind}
    authors = sorted(author for author in candidates if is_blinded(record, author))
    with suppress(ReviewerError):
        write_atomically(_path(folder), json.dumps({"times": times, "authors": authors}))
    return authors


def _folder_times(folder: Path) -> list[int]:
    times = []
    for name in ("rulings", "rulings/triage"):
        with suppress(OSError):
            status = (folder / name).stat()
            times += [status.st_mtime_ns, status.st_ctime_ns, status.st_size]
    return times


def _path(folder: Path) -> Path:
    return cache_folder(folder) / "blinded.json"
