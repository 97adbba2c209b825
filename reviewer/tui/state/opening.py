"""Opens a study on a thread, so that the app can load meanwhile and show the progress of a first build."""

import threading
from collections.abc import Callable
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
        self.done = threading.Event()
        self._result: Opened | Exception | None = None
        threading.Thread(target=self._open, args=(find_folder,)).start()

    def _report(self, label: str, fraction: float) -> None:
        self.progress = (label, fraction)

    def _open(self, find_folder: Callable[[Job], Path]) -> None:
        try:
            workspace = Workspace(find_folder(self.job), self.job)
            self._result = Opened(workspace, first_look(workspace), blinded_authors(workspace))
        except Exception as error:
            self._result = error
        finally:
            self.done.set()

    def result(self) -> Opened:
        """Wait for the study, and raise what opening it raised."""
        self.done.wait()
        if isinstance(self._result, Exception):
            raise self._result
        assert self._result
        return self._result
