"""The bundled sample studies. Importing this is cheap: bare `reviewer` does so at every start."""

from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import quoted

if TYPE_CHECKING:
    from reviewer.common.job import Job

DEFAULT = "dead-chip"
NAMES = (DEFAULT, "planted", "shop", "walked")


def write_sample(name: str, folder: Path, job: "Job | None" = None) -> bool:
    """Write a sample into a new or empty folder. False if git is missing, so that it has no history."""
    from reviewer.common.job import Job
    from reviewer.samples.history import copy_plainly, replay
    from reviewer.samples.own_git import has_git
    from reviewer.samples.placing import made_aside

    if name not in NAMES:
        raise ReviewerError(f"There is no sample {quoted(name)}. {suggestion(name, NAMES)}")
    with_history = has_git()
    with made_aside(folder) as draft:
        if with_history:
            replay(name, draft, job or Job())
        else:
            copy_plainly(name, draft)
    return with_history


def own_copy(job: "Job | None" = None) -> Path:
    """Give the user's lasting copy of the default sample, written if it isn't there."""
    from platformdirs import user_data_path

    folder = user_data_path("reviewer", appauthor=False) / DEFAULT
    if not _has_files(folder):
        try:
            write_sample(DEFAULT, folder, job)
        except ReviewerError:
            # Another process may have got there first.
            if not _has_files(folder):
                raise
    return folder


def _has_files(folder: Path) -> bool:
    return folder.is_dir() and any(folder.iterdir())
