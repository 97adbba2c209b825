"""Background work of which only the newest request matters."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from textual.dom import DOMNode

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Cancelled, Job
from reviewer.common.text import printable

# A delay that lets what is already known be painted first.
FRAME_SECONDS = 0.025
_LONGEST_FRAME_SECONDS = 0.1
_PAUSE_FACTOR, _LONGEST_PAUSE_SECONDS = 30, 0.5

Result = TypeVar("Result")
_Request = tuple[Callable[[Job], Any], Callable[[Any], object], Job, float]


class Latest:
    """Runs one request at a time on a thread. A newer one cancels it, and takes the place of any waiting."""

    def __init__(self, owner: DOMNode, on_error: Callable[[ReviewerError], object] | None = None) -> None:
        self.last_seconds = 0.0
        self._owner = owner
        self._on_error = on_error or self._notify
        self._waiting: _Request | None = None
        self._job: Job | None = None
        self.idle = asyncio.Event()
        self.idle.set()

    def run(
        self,
        work: Callable[[Job], Result],
        then: Callable[[Result], object],
        job: Job | None = None,
        delay: float = 0,
    ) -> None:
        """Run `work` on a thread. `then` gets its result on the main thread, unless a newer request came."""
        self.cancel()
        self._waiting = (work, then, job or Job(), delay)
        if self.idle.is_set():
            self.idle.clear()
            self._owner.run_worker(self._drain)  # type: ignore[arg-type]

    def run_in_a_pause(self, work: Callable[[Job], Result], then: Callable[[Result], object]) -> None:
        """Run a count that no key waits on. The slower the last one was, the longer the pause must be."""
        self.run(work, then, delay=min(_LONGEST_PAUSE_SECONDS, _PAUSE_FACTOR * self.last_seconds))

    def cancel(self) -> None:
        """Drop the waiting request, and stop the running one."""
        self._waiting = None
        if self._job:
            self._job.cancel()

    @property
    def is_cancelled(self) -> bool:
        """Whether what still runs was told to stop, with nothing to follow it."""
        return self._waiting is None and self._job is not None and self._job.cancelled

    async def _drain(self) -> None:
        try:
            while self._waiting:
                (work, then, job, delay), self._waiting = self._waiting, None
                self._job = job
                try:
                    await asyncio.sleep(delay)
                    if delay:
                        await self._painted()
                    if job.cancelled:
                        continue
                    start = time.monotonic()
                    result = await asyncio.to_thread(work, job)
                    self.last_seconds = time.monotonic() - start
                    if not job.cancelled and self._owner.is_attached and self._owner.is_running:
                        then(result)
                except Cancelled:
                    continue
                except ReviewerError as error:
                    if not job.cancelled:
                        self._on_error(error)
        finally:
            # When the owner goes, its thread must not keep the app from closing.
            self.cancel()
            self._job = None
            self.idle.set()

    async def _painted(self) -> None:
        """On a busy machine the delay can end before the frame is out, and the work would hold it up."""
        painted = asyncio.Event()
        if self._owner.call_after_refresh(painted.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(painted.wait(), _LONGEST_FRAME_SECONDS)

    def _notify(self, error: ReviewerError) -> None:
        self._owner.app.notify(printable(str(error), 600), severity="error", markup=False, timeout=10)
