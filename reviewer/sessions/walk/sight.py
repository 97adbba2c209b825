"""What a persona sees, and what it can do, as plain values that need no browser."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from reviewer.sessions.walk.goals import Fact

ControlKind = Literal["link", "button", "field", "select", "tick", "hover"]
Action = Literal["click", "type", "select", "hover", "press", "back", "scroll", "wait", "view"]

# The `text` of a double click.
TWICE = "twice"


class Markup(NamedTuple):
    """What gives an element its name in the study."""

    tag: str
    attributes: Mapping[str, str]
    name: str
    role: str
    path: str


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
    # The note that shows under the mouse, and what its picture is called.
    tip: str = ""
    icon: str = ""
    row: str = ""
    # The heading that it is under, and the short text just before it.
    section: str = ""
    beside: str = ""
    region: Literal["", "navigation", "footer"] = ""
    # Controls that one template made have one shape. Those of a list of like rows also have one `family`.
    shape: int = 0
    family: str = ""
    # Each row of a list has one just like it.
    is_in_rows: bool = False
    # It has no name, or shares it, so that only its row tells it apart.
    ambiguous: bool = False
    address: str = ""
    # Controls of one form have the same number here. 0 is none.
    group: int = 0
    # Its group is a <form>, and not just a guess from what stands near it.
    in_form: bool = False
    submits: bool = False
    # Its form is sent by POST.
    posts: bool = False
    # Where its form is sent.
    sends_to: str = ""
    # It would unfold something.
    folded: bool = False
    current: bool = False
    # It is in the head of a table's column.
    sorts: bool = False
    # It is one of the choices in a menu that the page draws itself.
    is_option: bool = False
    # It links to a part of this page that isn't shown.
    anchor_missing: bool = False
    # It is a link, and a heading elsewhere on the page has its very words.
    names_heading: bool = False
    focused: bool = False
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
    # The word that the page asks to be typed here, as in "Type DELETE to confirm".
    dictated: str = ""
    options: Sequence[str] = ()
    option_values: Sequence[str] = ()

    @property
    def label(self) -> str:
        """The control as a person would describe it."""
        name = self.name or self.text_before or self.tip or self.beside or self.icon or self.hints
        if self.name and self.beside and (self.informal or self.opens):
            name = f"{self.beside}: {name}"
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
    heading: str = ""
    shows_error: bool = False
    broken_images: Sequence[Markup] = ()


class Move(NamedTuple):
    """One thing to do. `text` is what to type, or the key, the option or the address."""

    action: Action
    control: Control | None = None
    text: str = ""
    fact: Fact | None = None
    # How well it fits what the persona wants, from 0 to 1.
    scent: float = 0
    note: str = ""

    @property
    def key(self) -> str:
        choice = self.text if self.action in ("press", "select") or self.text == TWICE else ""
        if self.fact:
            choice = self.fact.name or self.fact.value
        return f"{self.action} {self.control.key if self.control else ''} {choice}"


Scored = tuple[float, Move]
