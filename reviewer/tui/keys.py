"""Every key, once: the bindings, the help screen and the palette are made from these tables."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from enum import Enum, auto
from typing import Literal, NamedTuple, get_args

from textual.binding import Binding, BindingType


class Action(Enum):
    """What a key asks for. A tab or a screen answers an action by giving a handler for it."""

    CONFIRM = auto()
    REJECT = auto()
    QUALIFY = auto()
    RULE = auto()
    ACCEPT = auto()
    UNDO = auto()
    WITHDRAW = auto()
    FILTER = auto()
    SORT = auto()
    COLUMNS = auto()
    SELECT = auto()
    SELECT_ALL = auto()
    NEXT_OPEN = auto()
    PREVIOUS_OPEN = auto()
    SWITCH_QUEUE = auto()
    GROUP = auto()
    DISPUTES = auto()
    STEP_FORWARD = auto()
    STEP_BACK = auto()
    DEVIATION = auto()
    DECISION = auto()
    EXPORT = auto()
    AMEND = auto()
    CHECKS = auto()
    UNBLIND = auto()
    OPEN_OUTSIDE = auto()
    PICTURE = auto()
    COPY = auto()
    STOP = auto()
    BESIDE_CONTROL = auto()
    WHAT_IF = auto()
    SQL = auto()
    THEME = auto()
    HELP = auto()
    QUIT = auto()
    BACK = auto()


Handlers = dict[Action, Callable[[], Awaitable[object] | None]]


class Key(NamedTuple):
    """`name` is Textual's for the key. `tabs` are those in which it has a use, and none means all."""

    shown: str
    name: str
    does: str
    tabs: tuple[str, ...] = ()

    def is_for(self, tab: str) -> bool:
        """Say whether the key has a use in a tab."""
        return not self.tabs or tab in self.tabs


TabName = Literal["overview", "runs", "triage", "record", "statistics", "changes"]
TABS: tuple[TabName, ...] = get_args(TabName)
_WITH_SUBJECTS = ("overview", "runs", "triage", "drill")
_RULING_TABS = (*_WITH_SUBJECTS, "changes")
_LISTS = ("runs", "triage")
_STEPPING = ("runs", "statistics")

SECTIONS = {
    "Rule": {
        Action.CONFIRM: Key("c", "c", "Confirm a finding; uphold a verdict", _RULING_TABS),
        Action.REJECT: Key("f", "f", "False alarm; overturn a verdict", _RULING_TABS),
        Action.QUALIFY: Key("p", "p", "Pre-existing; qualify a verdict", _RULING_TABS),
        Action.RULE: Key("r", "r", "Make any call, with a reason", _RULING_TABS),
        Action.ACCEPT: Key(
            "o", "o", "Overturn a miss with the finding shown; record a change's outcome", _RULING_TABS
        ),
        Action.UNDO: Key("u", "u", "Undo your last ruling"),
        Action.WITHDRAW: Key("W", "W", "Withdraw this ruling", ("record",)),
    },
    "Choose": {
        Action.FILTER: Key("/", "slash", "Filter as you type", ("overview", *_LISTS, "record")),
        Action.SORT: Key("s", "s", "Sort by a column", ("overview", "triage", "record")),
        Action.COLUMNS: Key("C", "C", "Choose the columns", ("overview", "triage")),
        Action.SELECT: Key("space", "space", "Select this row", _LISTS),
        Action.SELECT_ALL: Key("*", "asterisk", "Select all that is shown", _LISTS),
        Action.NEXT_OPEN: Key("n", "n", "Next row without a call", ("overview", *_LISTS)),
        Action.PREVIOUS_OPEN: Key("N", "N", "Previous row without a call", ("overview", *_LISTS)),
        Action.SWITCH_QUEUE: Key("v", "v", "Switch between findings and verdicts", ("triage",)),
        Action.GROUP: Key("b", "b", "Group like rows across runs", ("triage",)),
        Action.DISPUTES: Key("x", "x", "Open the disputes, where a call settles"),
        Action.STEP_FORWARD: Key("]", "right_square_bracket", "Next run, or next figure", _STEPPING),
        Action.STEP_BACK: Key("[", "left_square_bracket", "Previous run, or previous figure", _STEPPING),
    },
    "Record": {
        Action.DEVIATION: Key("d", "d", "Record a deviation, or override this assertion"),
        Action.DECISION: Key("D", "D", "Record a decision, or the outcome of this one"),
        Action.EXPORT: Key("e", "e", "Export the rulings"),
        Action.AMEND: Key("a", "a", "Amend the manifest, or freeze the study"),
        Action.CHECKS: Key("!", "exclamation_mark", "Show the notices, and the checks on the record"),
        Action.UNBLIND: Key("U", "U", "Unblind, on the record"),
    },
    "Explore": {
        Action.OPEN_OUTSIDE: Key("O", "O", "Open the page or file, or a step's screenshot", _WITH_SUBJECTS),
        Action.PICTURE: Key("i", "i", "Show the picture larger, or in the browser", _WITH_SUBJECTS),
        Action.COPY: Key("y", "y", "Copy the element's selector", _WITH_SUBJECTS),
        Action.BESIDE_CONTROL: Key("=", "equals_sign", "Set a session beside its control's", ("drill",)),
        Action.WHAT_IF: Key("w", "w", "What if the criterion were different?"),
        Action.SQL: Key(":", "colon", "Ask in read-only SQL"),
        Action.STOP: Key("X", "X", "Stop the command that is running"),
        Action.THEME: Key("t", "t", "Switch between the dark and light themes"),
        Action.HELP: Key("?", "question_mark", "Help for this screen"),
        Action.QUIT: Key("q", "q", "Quit"),
    },
}
KEYS = {action: key for keys in SECTIONS.values() for action, key in keys.items()}

MOVING = {
    "↑ ↓ j k": "Move; ← → h l go from one detector to the next",
    "g G": "First and last; page keys move a screen",
    "enter": "Open: verdict, finding, session, or a caveat's proof",
    "esc": "Go back; clear the selection, then the filter",
    "tab": "Next pane",
    "1–6": "Switch tab",
    "ctrl+p": "Commands: plant, walk, import, report, open a study",
}
MOVES: list[BindingType] = [
    Binding(keys, action, priority=True)
    for keys, action in {
        "down,j": "move(1)",
        "up,k": "move(-1)",
        "pagedown,ctrl+d": "page(1)",
        "pageup,ctrl+u": "page(-1)",
        "end,G": "jump(1)",
        "home,g": "jump(-1)",
        "right,l": "sideways(1)",
        "left,h": "sideways(-1)",
        "enter": "open",
    }.items()
]


def in_order(bindings: Iterable[BindingType]) -> list[BindingType]:
    """Make bindings run as their key arrives. Others can be overtaken by the keys typed after them."""
    return [replace(binding, priority=True) for binding in Binding.make_bindings(bindings)]
