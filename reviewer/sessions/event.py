"""One step of a session, as the walker and every trace reader give it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter
from typing import Literal, NamedTuple

Attributes = Mapping[str, str]
# `covered`: something that a person can't see takes the press. `unreachable`: no scrolling shows the control.
Obstacle = Literal["covered", "unreachable"]


class Target(NamedTuple):
    """The element that a step acted on. `identity` tells it from others that have the same name."""

    tag: str
    attributes: Attributes
    label: str = ""
    identity: Hashable = None
    selectors: tuple[str, ...] = ()
    editable: bool = False


@dataclass(slots=True)
class Event:
    """A row of the events table: each field is the column of that name. None means that it isn't known."""

    action: str
    page: str | None = None
    seq: int = 0
    time: datetime | str | None = None
    element: str | None = None
    spellings: Sequence[str] = ()
    state: str | None = None
    # An invalid step never reached the page, and `failure` says why.
    valid: bool = True
    failure: str | None = None
    to_page: str | None = None
    changed: bool | None = None
    # Why the trouble that the step shows is only possible. With no `changed`, a click is then possibly dead.
    doubt: str | None = None
    page_error: str | None = None
    http_status: int | None = None
    agent_note: str | None = None
    screenshot: bytes | None = None
    obstacle: Obstacle | None = None
    # A request that the step began and that failed, such as "POST /api/orders: 500".
    failed_request: str | None = None
    # For how many milliseconds the answer was awaited with no sign of progress.
    silent_ms: int | None = None
    # The pictures that were shown after the step but didn't load: for each, its name and other spellings.
    broken_images: Sequence[Sequence[str]] = ()
    # The step of its goal that the session gave up on, on the event after which it found no way on.
    abandoned_step: str | None = None
    # Whether a link to the session's `goal_page` was in view.
    goal_in_view: bool | None = None
    # The press changed what the app stores, and the goal didn't call for it.
    mistaken: bool | None = None

    def cells(self) -> dict[str, object]:
        """Return the row that the run writer takes."""
        cells = zip(_COLUMNS, _VALUES(self), strict=True)
        return {name: value if value or isinstance(value, int) else None for name, value in cells}


_COLUMNS = tuple(field.name for field in fields(Event))
_VALUES = attrgetter(*_COLUMNS)
