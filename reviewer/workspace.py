"""An open study: its folder, its scored store and its record, as they were when it was opened."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.common.job import Job
from reviewer.store.inputs import read_inputs
from reviewer.store.store import Store
from reviewer.study.settings import encoding_notices

if TYPE_CHECKING:
    from reviewer.rulings.record import Record


class Workspace:
    def __init__(self, folder: Path, job: Job | None = None) -> None:
        self.folder = folder.resolve()
        self.inputs = read_inputs(self.folder)
        self.settings = self.inputs.settings
        self.store = Store.open(self.inputs, job or Job())

    @property
    def title(self) -> str:
        return self.settings.title or self.folder.name

    @cached_property
    def record(self) -> "Record":
        from reviewer.rulings.record import Record

        return Record(self.folder, self.store)

    def is_outdated(self) -> bool:
        """Whether a table or the settings changed since it was opened."""
        return read_inputs(self.folder) != self.inputs

    def notices(self, routine: bool = True) -> list[str]:
        """List what is probably a mistake, but doesn't stop the study from opening.

        Without `routine`, this leaves out what may well be meant, such as having no control.
        """
        from reviewer.study.detections import stale_notices
        from reviewer.tables.ignored import ignored_files

        notices = [row["notice"] for row in self.store.query("notices") if routine or not row["routine"]]
        if self.inputs.signatures:  # A folder that is only a ledger has logs, and no tables.
            notices += ignored_files(self.folder)
        notices += stale_notices(self.folder, self.settings)
        return [*notices, *encoding_notices(self.folder), *self.record.unreadable]
