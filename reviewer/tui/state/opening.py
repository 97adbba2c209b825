"""Opens a study on a thread, so that the app can load meanwhile and show the progress of a first build."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from reviewer.common.job import Job
from reviewer.tui.state.blinded import blinded_authors
from reviewer.tui.state.first_look import FirstLook, first_look
from reviewer.workspace import Workspace


class Opened(NamedTuple):
    """A study, with all that decides what its first frame shows."""

    workspace: Workspace
    look: FirstLook
    blinded_authors: list[str]


class Opening:
    """A study that is being opened."""

    def __init__(self, find_folder: Callable[[Job], Path]) -> None:
        self.progress = ("Opening the study", 0.0)
        self.job = Job(self._report)
        self.opened = ThreadPoolExecutor(1).submit(self._open, find_folder)

    def _report(self, label: str, fraction: float) -> None:
        self.progress = (label, fraction)

    def _open(self, find_folder: Callable[[Job], Path]) -> Opened:
        workspace = Workspace(find_folder(self.job), self.job)
        return Opened(workspace, first_look(workspace), blinded_authors(workspace))
