"""Moves a run's drafted files into the study.

A run is marked failed while that goes on, and no row ever points at a missing one. So a kill at any
point leaves a study that opens, and in which no half-written run counts as a miss.
"""

import os
import shutil
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from reviewer.common.files import write_atomically
from reviewer.runs.draft import RunDraft
from reviewer.runs.files import UNFINISHED
from reviewer.runs.tables import Cells


class RunChange:
    """Makes the study's files among `names` those of the draft. `row` is the run's, if we write it."""

    def __init__(
        self, draft: RunDraft, names: list[str], row: Cells | None = None, with_screenshots: bool = False
    ) -> None:
        self.draft = draft
        self._study = draft.files.folder
        self._names = names
        self._row = row
        self._with_screenshots = with_screenshots
        self._present = {name for name in names if (self._study / name).is_file()}

    def has_findings(self) -> bool:
        """Tell whether the study already has a file of findings among these."""
        return any(name.startswith("findings/") for name in self._present)

    def written(self) -> list[str]:
        return [name for name in self._names if name in self.draft.names]

    def differing_files(self) -> set[str]:
        """Return the files that would be added, changed or removed."""
        drafted = set(self.draft.names)
        changed = {
            name
            for name in drafted & self._present
            if not _same_lines(self.draft.folder / name, self._study / name)
        }
        return changed | (drafted ^ self._present)

    def apply(self) -> None:
        run_file = self.draft.files.name("runs")
        if self._row is not None:
            unfinished = RunDraft(self.draft.folder / "unfinished", self.draft.files)
            unfinished.write_table("runs", [{**self._row, "status": "failed", "failure": UNFINISHED}])
            _move(unfinished.folder / run_file, self._study / run_file)
        self._remove({name for name in self._present if name.startswith(("evidence/", "events/"))})
        left_over = self._present - set(self.draft.names)
        # A study needs some file of findings, so an old one goes only once the new ones are there.
        self._remove({name for name in left_over if not name.startswith("findings/")})
        for name in self.written():
            if name != run_file:
                _move(self.draft.folder / name, self._study / name)
        self._remove(left_over)
        if self._with_screenshots:
            self._replace_screenshots()
        if self._row is not None:
            _move(self.draft.folder / run_file, self._study / run_file)

    def _remove(self, names: set[str]) -> None:
        for name in names:
            (self._study / name).unlink(missing_ok=True)

    def _replace_screenshots(self) -> None:
        drafted, target = (
            folder / self.draft.files.screenshots for folder in (self.draft.folder, self._study)
        )
        with suppress(FileNotFoundError):
            shutil.rmtree(target)
        if drafted.is_dir():
            target.parent.mkdir(exist_ok=True)
            shutil.move(drafted, target)


def _same_lines(first: Path, second: Path) -> bool:
    """Tell whether two files say the same, whichever line endings git gave them."""
    with first.open("rb") as ones, second.open("rb") as others:
        pairs = zip_longest(ones, others, fillvalue=b"\0")
        return all(one.rstrip(b"\r\n") == other.rstrip(b"\r\n") for one, other in pairs)


def _move(draft: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    if draft.stat().st_dev != target.parent.stat().st_dev:
        write_atomically(target, draft.read_bytes())
        return
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(target)
