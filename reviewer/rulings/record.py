"""A study's rulings against its present results. Safe to use from several threads and processes."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.locks import record_lock
from reviewer.common.text import quoted
from reviewer.rulings.anchors import Anchor, Anchors
from reviewer.rulings.calls import replaced_claims
from reviewer.rulings.calls_table import CallRow, call_rows, in_one_step, store_calls
from reviewer.rulings.files import RulingFiles
from reviewer.rulings.layers import contrary_claims
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.status import Claim, Standing
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Store

_SHORTEST_PREFIX = 4


class Record:
    """Reads the rulings, keeps their standing up to date, and copies the calls into the store."""

    def __init__(self, folder: Path, store: Store) -> None:
        self.folder = folder
        self.settings = store.settings
        self.anchors = Anchors(store)
        self._store = store
        self._files = RulingFiles(folder, store.path.name)
        self._lock = threading.RLock()
        self._sync_lock = threading.RLock()
        self._unsynced: set[Subject] = set()
        self.standing = Standing([], self.anchors)
        # Goes up with every change, so that a screen knows when what it shows is out of date.
        self.version = 0
        self._disputes: tuple[int, set[Subject]] = (-1, set())
        self._reload()

    @property
    def rulings(self) -> list[Ruling]:
        """All of them, oldest first."""
        return sorted(self._files.rulings, key=lambda ruling: ruling.order)

    @property
    def unreadable(self) -> list[str]:
        """A sentence for each file that couldn't be read."""
        return self._files.unreadable

    def current(self, kind: str) -> list[Ruling]:
        """List the rulings of a kind that still stand, oldest first."""
        return [one for one in self.rulings if one.kind == kind and self.standing.status(one) == "current"]

    def find(self, ruling_id: str) -> Ruling:
        """Find a ruling by its id, or by a start of it that no other has."""
        wanted, by_id = ruling_id.removeprefix("ruling:"), self.standing.by_id
        if wanted in by_id:
            return by_id[wanted]
        ids = list(by_id)
        matches = [id for id in ids if id.startswith(wanted)] if len(wanted) >= _SHORTEST_PREFIX else []
        if len(matches) > 1:
            raise ReviewerError(f"{len(matches)} rulings start with {quoted(wanted)}. Give more of the id.")
        if not matches:
            raise ReviewerError(f"No ruling has the id {quoted(wanted)}. {suggestion(wanted, ids)}")
        return by_id[matches[0]]

    def replaced(
        self, anchors: Mapping[Subject, Anchor], call: str, author: str, settle: bool, blind: bool = False
    ) -> dict[Subject, list[Claim]]:
        """Give the calls that a new one supersedes, for each of its subjects.

        One who is blind can't see which hit a finding makes, so their call replaces none on that.
        """
        replaced = {
            subject: replaced_claims(self.standing, subject, anchor, author, settle)
            for subject, anchor in anchors.items()
        }
        for subject, claim in () if blind else contrary_claims(self._store, self.standing, anchors, call):
            if settle or claim.ruling.author == author:
                replaced[subject].append(claim)
        return replaced

    def _joint_disputes(self) -> set[Subject]:
        if self._disputes[0] != (version := self.version):
            self._disputes = version, {Subject(*row.values()) for row in self.ruled().query("joint_disputes")}
        return self._disputes[1]

    def refresh(self) -> bool:
        """Take in what changed on disk, and say whether anything did."""
        # Looking takes a while, and mostly finds nothing, so it doesn't hold up a call.
        if self._files.is_unchanged():
            return False
        with self._lock:
            return self._reload()

    def _reload(self) -> bool:
        if not self._files.refresh():
            return False
        standing = Standing(self._files.rulings, self.anchors, self._files.is_in_place, self._joint_disputes)
        self._files.remember_in_place(standing.found_in_place)
        self._unsynced.update(self.standing.subjects(), standing.subjects())
        self.standing = standing
        self.version += 1
        return True

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the record, up to date, against other writers: a new ruling must know what it supersedes."""
        with self._lock, record_lock(self.folder):
            if self._files.may_have_grown():
                self._reload()
            yield

    def append(self, fields: dict[str, Any], why: str, topic: str) -> Ruling:
        """Add a ruling, within `writing`. It is on disk before it counts for anything."""
        ruling = self._files.add(fields, why, topic)
        self.standing.add(ruling)
        self._unsynced |= self.standing.touched_by(ruling)
        self.version += 1
        return ruling

    def ruled(self) -> Store:
        """Return the store, with `ruled_verdicts` and `ruled_findings` brought up to date."""
        with self._sync_lock:
            with self._lock:
                subjects, self._unsynced = self._unsynced, set()
            try:
                with in_one_step(self._store) if subjects else nullcontext():
                    store_calls(self._store, call_rows(self.standing, subjects))
            except BaseException:
                # A cancelled job interrupts the query; the next reader must still get these calls.
                with self._lock:
                    self._unsynced |= subjects
                raise
        return self._store

    @contextmanager
    def trying(self, rows: Sequence[CallRow]) -> Iterator[Store]:
        """Give the ruled store with these calls as well, which only this thread sees."""
        with self._sync_lock, in_one_step(self.ruled(), keep=False):
            store_calls(self._store, rows)
            yield self._store

    def ruled_on(self, other: Store) -> Store:
        """Give another scoring of the study the calls that stand under it."""
        standing = Standing(self.rulings, Anchors(other))
        store_calls(other, call_rows(standing, standing.subjects()))
        return other
