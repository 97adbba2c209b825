"""Every key, once: the bindings, the help screen and the palette are made from these tables."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from enum import Enum
from typing import Literal, get_args

from textual.binding import Binding, BindingType

TabName = Literal["overview", "runs", "triage", "record", "statistics", "changes"]
TABS: tuple[TabName, ...] = get_args(TabName)
_WITH_SUBJECTS = ("overview", "runs", "triage", "drill")
_RULING = (*_WITH_SUBJECTS, "changes")
_LISTS = ("runs", "triage")
_STEPPING = ("runs", "statistics")


class Action(Enum):
    """What a key asks for. A tab or a screen answers an action by giving a handler for it."""

    CONFIRM = "Rule", "c", "Confirm a finding; uphold a verdict", _RULING
    REJECT = "Rule", "f", "False alarm; overturn a verdict", _RULING
    QUALIFY = "Rule", "p", "Pre-existing; qualify a verdict", _RULING
    RULE = "Rule", "r", "Make any call, with a reason", _RULING
    ACCEPT = "Rule", "o", "Overturn a miss with the finding shown; record a change's outcome", _RULING
    UNDO = "Rule", "u", "Undo your last ruling"
    WITHDRAW = "Rule", "W", "Withdraw this ruling", ("record",)

    FILTER = "Choose", "/", "Filter as you type", ("overview", *_LISTS, "record")
    SORT = "Choose", "s", "Sort by a column", ("overview", "triage", "record")
    COLUMNS = "Choose", "C", "Choose the columns", ("overview", "triage")
    SELECT = "Choose", "space", "Select this row", _LISTS
    SELECT_ALL = "Choose", "*", "Select all that is shown", _LISTS
    NEXT_OPEN = "Choose", "n", "Next row without a call", ("overview", *_LISTS)
    PREVIOUS_OPEN = "Choose", "N", "Previous row without a call", ("overview", *_LISTS)
    SWITCH_QUEUE = "Choose", "v", "Switch between findings and verdicts", ("triage",)
    GROUP = "Choose", "b", "Group like rows across runs", ("triage",)
    DISPUTES = "Choose", "x", "Open the disputes, where a call settles"
    STEP_FORWARD = "Choose", "]", "Next run, or next figure", _STEPPING
    STEP_BACK = "Choose", "[", "Previous run, or previous figure", _STEPPING

    DEVIATION = "Record", "d", "Record a deviation, or override this assertion"
    DECISION = "Record", "D", "Record a decision, or the outcome of this one"
    EXPORT = "Record", "e", "Export the rulings"
    AMEND = "Record", "a", "Amend the manifest, or freeze the study"
    CHECKS = "Record", "!", "Show the notices, and the checks on the record"
    UNBLIND = "Record", "U", "Unblind, on the record"

    OPEN_OUTSIDE = "Explore", "O", "Open the page or file, or a step's screenshot", _WITH_SUBJECTS
    PICTURE = "Explore", "i", "Show the picture larger, or in the browser", _WITH_SUBJECTS
    COPY = "Explore", "y", "Copy the element's selector", _WITH_SUBJECTS
    BESIDE_CONTROL = "Explore", "=", "Set a session beside its control's", ("drill",)
    WHAT_IF = "Explore", "w", "What if the criterion were different?"
    SQL = "Explore", ":", "Ask in read-only SQL"
    STOP = "Explore", "X", "Stop the command that is running"
    THEME = "Explore", "t", "Switch between the dark and light themes"
    HELP = "Explore", "?", "Help for this screen"
    QUIT = "Explore", "q", "Quit"

    def __init__(self, section: str, key: str, does: str, tabs: tuple[str, ...] = ()) -> None:
        """`section` is its heading in the help. `tabs` are those where it has a use, and none means all."""
        self.section, self.key, self.does, self.tabs = section, key, does, tabs


Handlers = dict[Action, Callable[[], Awaitable[object] | None]]

MOVING = {
    "↑ ↓ j k": "Move; ← → h l go from one detector to the next",
    "g G": "First and last; page keys move a screen",
    "enter": "Open: verdict, finding, session, or a caveat's proof",
    "esc": "Go back; clear the selection, then the filter",
    "tab": "Next pane",
    "1–6": "Switch tab",
    "ctrl+p": "Commands: plant, walk, import, report, open a study",
}


def in_order(bindings: Iterable[BindingType]) -> list[BindingType]:
    """Make bindings run as their key arrives. Others can be overtaken by the keys typed after them."""
    return [replace(binding, priority=True) for binding in Binding.make_bindings(bindings)]


MOVES = in_order(
    [
        ("down,j", "move(1)"),
        ("up,k", "move(-1)"),
        ("pagedown,ctrl+d", "page(1)"),
        ("pageup,ctrl+u", "page(-1)"),
        ("end,G", "jump(1)"),
        ("home,g", "jump(-1)"),
        ("right,l", "sideways(1)"),
        ("left,h", "sideways(-1)"),
        ("enter", "open"),
    ]
)
