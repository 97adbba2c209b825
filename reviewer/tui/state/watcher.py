"""Keeps the open study, its record and its checks in step with the files."""

import gc
import time
from collections.abc import Callable
from typing import Generic, NamedTuple

from textual.widget import Widget

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.freeze.health import Backlog, Health
from reviewer.store.inputs import read_inputs
from reviewer.tui.state.any_review import SomeReview
from reviewer.tui.worker import Latest

POLL_SECONDS = 1.0
# Looking at thousands of files takes the processor from the keys, so it waits for a pause, but not for ever.
_PAUSE_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 15.0
# The longer a look takes, the rarer it is, so an idle app stays idle.
_RESTING_FACTOR, _LONGEST_REST_SECONDS = 20, 3.0


class News(NamedTuple):
    """What the watcher found. With nothing set, the rulings or the counts may still have changed."""

    reloaded: bool = False
    new_fault: str = ""
    # None where this news says nothing of it.
    must_be_blind: bool | None = None


class Watcher(Generic[SomeReview]):
    """Holds the newest `review`, its `health` and its `backlog`, and calls `tell` when any may have changed.

    `before_looking` runs on the main thread before each look, and gives the job that reports its progress.
    """

    def __init__(
        self,
        owner: Widget,
        review: SomeReview,
        tell: Callable[[News], object],
        before_looking: Callable[[], Job],
    ) -> None:
        self._owner, self._tell, self._before_looking = owner, tell, before_looking
        self._looker = Latest(owner, self._refused)
        self._checker, self._counter = Latest(owner), Latest(owner)
        self._fingerprint: object = None
        self._failed_inputs: object = None
        self._follow_up: object = None
        self._health_version = self._outside_changes = 0
        self._last_look = 0.0
        self.last_key = 0.0
        self.review = review
        self.health = Health()
        self.backlog = Backlog()

    @property
    def version(self) -> object:
        """Changes whenever the rulings, the checks or the ledger do."""
        return self.review.record_version, self.review.passed_on, self._health_version, self._follow_up

    def start(self) -> None:
        """Load the rulings, then check them, then keep looking."""

        def loaded(_: object) -> None:
            # Thousands of rulings are here to stay, and collecting among them would stall a key.
            gc.freeze()
            self._tell(News())
            self.look()

        self._looker.run(lambda job: self.review.wait_for_record(), loaded)
        self._timer = self._owner.set_interval(POLL_SECONDS, self._poll)

    def stop(self) -> None:
        """Stop looking."""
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
        """Look at the files now."""
        self._last_look = time.monotonic()
        self._looker.run(self._look, self._looked, self._before_looking())

    def _look(self, job: Job) -> tuple[SomeReview, str, object, bool]:
        from reviewer.followup.changes import paths
        from reviewer.freeze.state import fingerprint

        review, unloadable = self._newest_review(job)
        self._outside_changes += review.refresh()
        self._follow_up = paths.fingerprint(review.folder)
        files = (review.store.path, fingerprint(review.folder), self._outside_changes)
        return review, unloadable, files, review.must_be_blind()

    def _newest_review(self, job: Job) -> tuple[SomeReview, str]:
        """Return the study as it is now, or as it was with the reason why it can't be read now."""
        inputs = None
        try:
            inputs = read_inputs(self.review.folder)
            if inputs == self._failed_inputs:
                return self.review, self.health.unloadable
            if inputs != self.review.inputs:
                review = self.review.reloaded(job)
                review.wait_for_record()
                return review, ""
        except ReviewerError as error:
            self._failed_inputs = inputs
            return self.review, str(error)
        return self.review, ""

    def _looked(self, look: tuple[SomeReview, str, object, bool]) -> None:
        review, unloadable, fingerprint, must_be_blind = look
        reloaded, self.review = review is not self.review, review
        new_fault = self._take(self.health._replace(unloadable=unloadable))
        if fingerprint != self._fingerprint:
            self._fingerprint = fingerprint
            self.check()
        self._tell(News(reloaded, new_fault, must_be_blind))

    def _refused(self, error: ReviewerError) -> None:
        """Go on showing the study as it last was, or end the app if its rulings never loaded."""
        if self.review.record_version is None:
            self._owner.app.exit(error)
        else:
            self._tell(News(new_fault=self._take(self.health._replace(unloadable=str(error)))))

    def check(self) -> None:
        """Run the checks again."""

        def checked(health: Health) -> None:
            self._tell(News(new_fault=self._take(health._replace(unloadable=self.health.unloadable))))
            self.count()

        review = self.review
        self._checker.run(lambda job: review.check(), checked)

    def _take(self, health: Health) -> str:
        """Keep the result of a check, and return the first fault that is new in it."""
        new_faults = [fault for fault in health.faults if fault not in self.health.faults]
        if health != self.health:
            self.health = health
            self._health_version += 1
        return new_faults[0] if new_faults else ""

    def count(self) -> None:
        """Count what is pending, disputed and stale."""
        review, health = self.review, self.health

        def counted(backlog: Backlog) -> None:
            self.backlog = backlog
            self._tell(News())

        self._counter.run_in_a_pause(lambda job: review.count_backlog(health), counted)
