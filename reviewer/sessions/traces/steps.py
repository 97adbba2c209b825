"""A recorded session as every reader gives it, before its elements are named and typed text is removed."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.sessions.event import Event, Target
from reviewer.sessions.judging import Click

# These only watch the page, so what happens during one is still the effect of the step before it.
PASSIVE_ACTIONS = frozenset({"wait", "expect", "read", "script"})


class DamagedTrace(ReviewerError):
    """A file is a trace, but can't be read as one."""


class PageChange(NamedTuple):
    """One place on the page that was seen to differ, at `time` in milliseconds.

    It is `numeric` if only digits differ, `clock` if it also reads like a clock, and `idle` if it came too
    long after the step to be its effect. It `replaces` if some elements made way for others.
    """

    place: Hashable
    time: float
    numeric: bool = False
    clock: bool = False
    idle: bool = False
    replaces: bool = False


@dataclass(slots=True)
class Step(Event):
    """An event with what its reader saw. `at` and `watched_until` are milliseconds on the trace's clock."""

    at: float = 0
    # The element, whatever the action, with what is known of a click on it.
    click: Click | None = None
    typed: tuple[str, ...] = ()
    # The option that was asked for, or "true" or "false" for a checkbox.
    chosen: str = ""
    # The name of the key that was pressed, such as "a" or "Enter".
    key: str | None = None
    picture: Callable[[], bytes | None] | None = None
    # Gives the text that the picture may show, or None if that isn't known.
    pictured_text: Callable[[], str | None] = lambda: None
    # Gives the texts that the page showed after the step, and not before it.
    new_texts: Callable[[], list[str]] = list
    # Gives the text of the row or card around the element, which tells it from others of the same name.
    row_text: Callable[[], str] = str
    changes: list[PageChange] = field(default_factory=list)
    # The pictures that were shown after it, and didn't load.
    broken: list[Target] = field(default_factory=list)
    # A table's other columns.
    extra: dict[str, str] = field(default_factory=dict)
    # None if the step's effect wasn't seen.
    watched_until: float | None = None

    @property
    def target(self) -> Target | None:
        return self.click.target if self.click else None

    @property
    def acts(self) -> bool:
        """Whether it reached the page, and did more than look at it."""
        return self.valid and self.action not in PASSIVE_ACTIONS


class Ending(NamedTuple):
    """How a test ended. `error` is "" if it passed, and `target` is the element of a call that failed."""

    test: str = ""
    error: str = ""
    page: str | None = None
    step: Step | None = None
    target: Target | None = None


@dataclass
class RecordedTrace:
    """One session. `epoch` is the Unix time, in milliseconds, at which its steps' clock reads zero."""

    format: str
    steps: list[Step] = field(default_factory=list)
    epoch: float | None = 0
    # Whether the steps have their `seq` already.
    is_numbered: bool = False
    # What it tells of the columns of the sessions table.
    session: dict[str, Any] = field(default_factory=dict)
    ending: Ending = field(default_factory=Ending)
    # Cookies, and other values that no step typed but that must not be stored.
    secrets: set[str] = field(default_factory=set)
    cautions: list[str] = field(default_factory=list)


def same_target(one: Step, other: Step) -> bool:
    """Tell whether two steps are clicks on the same element of the same page."""
    return (
        one.action == other.action == "click"
        and one.target is not None
        and other.target is not None
        and (one.page, one.target.identity) == (other.page, other.target.identity)
    )
