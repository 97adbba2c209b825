"""Keeps the open study, its record and its checks in step with the files."""

import gc
import time
from typing import TYPE_CHECKING, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.common.text import printable
from reviewer.store.cache import read_inputs
from reviewer.tui.state.first_look import first_look
from reviewer.tui.state.health import Backlog, Health, check_health, count_backlog
from reviewer.tui.state.open_study import Review
from reviewer.tui.worker import Latest
from reviewer.workspace import Workspace

if TYPE_CHECKING:
    from reviewer.tui.main_screen import MainScreen

POLL_SECONDS = 1.0
# Looking at thousands of files takes the processor from the keys, so it waits for a pause, but not for ever.
_PAUSE_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 15.0
# The longer a look takes, the rarer it is, so an idle app stays idle.
_RESTING_FACTOR, _LONGEST_REST_SECONDS = 20, 3.0


class _Look(NamedTuple):
    review: Review
    unloadable: str
    fingerprint: object


class Watcher:
    def __init__(self, host: "MainScreen") -> None:
        self._host = host
        self._looker, self._checker, self._counter = Latest(host), Latest(host), Latest(host)
        self._fingerprint: object = None
        self._failed_inputs: object = None
        self._outside_changes = 0
        self._last_look = 0.0
        self.last_key = 0.0
        self.health = Health()
        self.backlog = Backlog()
        self.follow_up: object = None

    def start(self) -> None:
        """Load the rulings, then check them, then keep looking."""
        review = self._host.review

        def loaded(_: object) -> None:
            # Thousands of rulings are here to stay, and collecting among them would stall a key.
            gc.freeze()
            self._host.record_loaded()
            self.look()

        self._looker.run(lambda job: review.wait_for_record(), loaded)
        self._timer = self._host.set_interval(POLL_SECONDS, self._poll)

    def stop(self) -> None:
        self._timer.stop()
        self._looker.cancel()

    def _poll(self) -> None:
        now = time.monotonic()
        waited = now - self._last_look
        is_due = waited > min(_RESTING_FACTOR * self._looker.last_seconds, _LONGEST_REST_SECONDS)
        has_paused = now - self.last_key > _PAUSE_SECONDS or waited > _LONGEST_WAIT_SECONDS
        if self._looker.idle.is_set() and is_due and has_paused:
            self.look()

    def look(self) -> None:
        self._last_look = time.monotonic()
        review = self._host.review
        self._host.remember()
        self._looker.run(
            lambda job: self._look(review, job), self._looked, Job(self._host.status.show_progress)
        )

    def _look(self, review: Review, job: Job) -> _Look:
        from reviewer.changes import paths
        from reviewer.freeze.state import fingerprint

        unloadable, inputs = "", None
        self._host.state.save()
        try:
            inputs = read_inputs(review.folder)
            if inputs == self._failed_inputs:
                unloadable = self.health.unloadable
            elif inputs != review.workspace.inputs:
                workspace = Workspace(review.folder, job)
                review = Review(workspace, first_look(workspace.store), review.named_author, review.blind)
        except ReviewerError as error:
            unloadable, self._failed_inputs = str(error), inputs
        review.prepare_to_write()
        self._outside_changes += review.record.refresh()
        self.follow_up = paths.fingerprint(review.folder)
        return _Look(
            review, unloadable, (review.store.path, fingerprint(review.folder), self._outside_changes)
        )

    def _looked(self, look: _Look) -> None:
        host = self._host
        host.status.hide_progress()
        if look.review is not host.review and look.review.blind == host.review.blind:
            host.review = look.review
            host.say("The files changed, and are loaded again.")
        self._take(self.health._replace(unloadable=look.unloadable))
        if look.fingerprint != self._fingerprint and not host.review.blind:
            self._fingerprint = look.fingerprint
            self._checker.run(lambda job: check_health(look.review), self._checked)
        host.catch_up()

    def _checked(self, health: Health) -> None:
        self._take(health._replace(unloadable=self.health.unloadable))
        self.count()

    def _take(self, health: Health) -> None:
        new_faults = [fault for fault in health.faults if fault not in self.health.faults]
        changed, self.health = health != self.health, health
        if new_faults:
            details = "" if self._host.review.blind else f" {printable(new_faults[0], 300).splitlines()[0]}"
            self._host.say(f"A check failed; ! shows it.{details}", "bold red")
        if changed:
            self._host.health_changed()

    def count(self) -> None:
        """Count what is pending, disputed and stale."""
        review, health = self._host.review, self.health

        def counted_up(backlog: Backlog) -> None:
            self.backlog = backlog
            self._host.show_header()

        if not review.blind:
            self._counter.run_in_a_pause(lambda job: count_backlog(review, health), counted_up)
