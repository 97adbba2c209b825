"""What a persona sees, and what it can do, as plain values that need no browser."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from reviewer.sessions.walk.goals import Fact

ControlKind = Literal["link", "button", "field", "select", "tick", "hover"]
Action = Literal["click", "type", "select", "hover", "press", "back", "scroll", "wait"]


class Control(NamedTuple):
    """Something on the page that can be used. scripts/world/controls.js fills it in."""

    number: int
    kind: ControlKind
    name: str = ""
    frame: str = ""
    # The same from one look to the next, and from one run to the next.
    key: str = ""
    # Its test id, id and classes, which stand in where it has no name.
    hints: str = ""
    row: str = ""
    # It has no name, or shares it, so that only its row tells it apart.
    ambiguous: bool = False
    address: str = ""
    # Controls of one form have the same number here. 0 is none.
    group: int = 0
    submits: bool = False
    current: bool = False
    # It links to a part of this page that isn't shown.
    anchor_missing: bool = False
    # It may show a menu when the mouse is over it.
    opens: bool = False
    # Only its cursor or its listener says that it can be clicked.
    informal: bool = False
    # It may well be no control: a row that holds controls, or an <a> that only marks a place.
    guessed: bool = False
    avoided: bool = False
    covered: bool = False
    # It is in a dialog or banner that lies over the page.
    floats: bool = False
    type: str = ""
    value: str = ""
    required: bool = False
    read_only: bool = False
    text_before: str = ""
    options: Sequence[str] = ()
    option_values: Sequence[str] = ()

    @property
    def label(self) -> str:
        """The control as a person would describe it."""
        name = self.name or self.text_before or self.hints
        return f"{name} ({self.row})" if self.ambiguous and self.row else name

    @property
    def usable(self) -> bool:
        return not self.covered and not self.avoided


class Sight(NamedTuple):
    """A tab at rest, with its frames. `held` says, for each step left, if its text and selector show."""

    address: str
    controls: Sequence[Control] = ()
    held: Sequence[bool] = ()
    title: str = ""
    text: str = ""
    # A hash of what is shown, without its numbers.
    look: int = 0
    status: int = 0
    can_go_back: bool = False
    can_scroll: bool = False


class Move(NamedTuple):
    """One thing to do. `text` is what to type, the key to press, or the option to choose."""

    action: Action
    control: Control | None = None
    text: str = ""
    fact: Fact | None = None
    # How well it fits what the persona wants, from 0 to 1.
    scent: float = 0
    note: str = ""

    @property
    def key(self) -> str:
        choice = self.text if self.action in ("press", "select") else ""
        if self.fact:
            choice = self.fact.name or self.fact.value
        return f"{self.action} {self.control.key if self.control else ''} {choice}"


Scored = tuple[float, Move]
