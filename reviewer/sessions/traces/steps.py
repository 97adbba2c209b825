"""A recorded session as every reader gives it, before typed text is removed and it becomes table rows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.sessions.traces.controls import Target

# These only watch the page, so what happens during one is still the effect of the step before it.
PASSIVE_ACTIONS = frozenset({"wait", "expect", "read", "script"})


class DamagedTrace(ReviewerError):
    """A file is a trace, but can't be read as one."""


class PageChange(NamedTuple):
    """One place on the page that was seen to differ, at `time` in milliseconds.

    It is `numeric` if only digits differ, `clock` if it also reads like a clock, and `idle` if it came too
    long after the step to be its effect.
    """

    place: Hashable
    time: float
    numeric: bool = False
    clock: bool = False
    idle: bool = False


@dataclass(slots=True)
class RecordedStep:
    """One action. `time` and `watched_until` are milliseconds, on the clock of its `RecordedTrace`."""

    action: str
    time: float | None = None
    page: str | None = None
    target: Target | None = None
    valid: bool = True
    failure: str | None = None
    to_page: str | None = None
    http_status: int | None = None
    page_error: str | None = None
    note: str | None = None
    state: str | None = None
    changed: bool | None = None
    typed: tuple[str, ...] = ()
    screenshot: Callable[[], bytes | None] | None = None
    # What `effects.judge_clicks` decides `changed` from. `watched_until` is None if the effect wasn't seen.
    changes: list[PageChange] = field(default_factory=list)
    watched_until: float | None = None


@dataclass
class RecordedTrace:
    """One session. `epoch` is the Unix time, in milliseconds, at which its steps' clock reads zero."""

    steps: list[RecordedStep]
    epoch: float | None = 0
    outcome: str | None = None
    secrets: set[str] = field(default_factory=set)
    cautions: list[str] = field(default_factory=list)


def same_target(one: RecordedStep, other: RecordedStep) -> bool:
    """Tell whether two steps are clicks on the same element of the same page."""
    return (
        one.action == other.action == "click"
        and one.target is not None
        and other.target is not None
        and (one.page, one.target.identity) == (other.page, other.target.identity)
    )
