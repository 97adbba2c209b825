"""The open study as the screens see it. The record is loaded on first use, after the first frame."""

import threading
from importlib import import_module
from typing import TYPE_CHECKING

from reviewer.rulings.subjects import Subject
from reviewer.store.store import Store
from reviewer.tui.state.first_look import FirstLook
from reviewer.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.rulings.record import Record
    from reviewer.rulings.status import Claim
    from reviewer.rulings.writer import RulingWriter


class Review:
    def __init__(self, workspace: Workspace, first_look: FirstLook, author: str | None, blind: bool) -> None:
        self.workspace = workspace
        self.folder = workspace.folder
        self.store = workspace.store
        self.first_look = first_look
        self.blind = blind
        self.named_author = author
        self._writer: RulingWriter | None = None
        self._loading = threading.RLock()
        self.loaded_record: Record | None = None

    @property
    def record(self) -> "Record":
        return self.wait_for_record()

    def wait_for_record(self) -> "Record":
        with self._loading:
            if self.loaded_record is None:
                # Blind, painting needs the writer too, to know whose calls may be shown.
                self.loaded_record = self.writer.record if self.blind else self.workspace.record
        return self.loaded_record

    @property
    def writer(self) -> "RulingWriter":
        from reviewer.changes.subjects import check_subject
        from reviewer.rulings.writer import RulingWriter

        with self._loading:
            if self._writer is None:
                self._writer = RulingWriter(
                    self.workspace.record, self.named_author, check_follow_up=check_subject
                )
        return self._writer

    def prepare_to_write(self) -> "RulingWriter":
        """Import what the first ruling needs, so that its key doesn't wait for it."""
        for module in ("filelock", "reviewer.rulings.ruling_file"):
            import_module(module)
        return self.writer

    def ruled(self) -> Store:
        return self.record.ruled()

    def history(self, subject: Subject) -> list["Claim"]:
        """The calls on a subject that this reviewer may see."""
        claims = self.record.standing.history(subject)
        return [claim for claim in claims if self.may_see(claim)]

    def may_see(self, claim: "Claim") -> bool:
        ruling = claim.ruling
        return not self.blind or (ruling.author == self.writer.author and ruling.is_blind)

    def call(self, subject: Subject) -> str | None:
        """What a list shows beside a subject: its call, `disputed`, `stale`, or nothing. Never waits."""
        if self.loaded_record is None:
            return None
        standing = self.loaded_record.standing
        if self.blind:
            return next(
                (claim.ruling.call for claim in standing.current(subject) if self.may_see(claim)), None
            )
        return standing.call(subject) or ("stale" if standing.stale(subject) else None)
