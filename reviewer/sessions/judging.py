"""The one table of rules that judges a click, for the walker and for every trace.

A source says what it saw and what it can't see. A click is certainly dead only if the source could have seen
every way in which it might have worked.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reviewer.sessions import controls
from reviewer.sessions.controls import Way
from reviewer.sessions.event import Target


@dataclass(slots=True)
class Click:
    """What a source knows of one click. The defaults are those of a source that saw nothing happen."""

    target: Target
    # The whole address of the page, against which a link is resolved.
    page: str = ""
    # The page changed, or something else was seen to happen.
    answered: bool = False
    # All that happened is that the page jumped to its top, as it does after any link to "#".
    jumped_to_top: bool = False
    # The page was watched until it had had time to answer, and no request was still open.
    watched: bool = True
    # The ways of working that the source would have missed here.
    blind_to: Way = Way.NONE
    # Ways of working that the control's surroundings suggest, as a hidden file input beside it does.
    may_use: Way = Way.NONE
    # The source found that the element takes clicks, whatever its markup says.
    known_control: bool = False
    # Whoever clicked expected an answer, and wasn't just trying what the control does.
    meant: bool = True
    # They were after something else, and only looked at it on the way.
    in_passing: bool = False
    # The same control has answered before, on this page.
    worked_before: bool = False
    # It may act on chosen rows or selected text, and nothing is chosen.
    lacks_selection: bool = False
    # It is the current tab or choice, or its menu is already open.
    current: bool = False
    # What this control did the last time is still on the page.
    result_shows: bool = False
    # It links to a part of this page that isn't there.
    anchor_missing: bool = False
    # A heading on the page has the very words of this link.
    names_heading: bool = False
    # It submits a form that the browser refuses, one that already shows an error, or one that is empty.
    form_refused: bool = False
    form_shows_error: bool = False
    form_empty: bool = False


class Judgement(NamedTuple):
    """The `changed` and `doubt` of the click's event."""

    changed: bool | None
    doubt: str | None = None


class Rule(NamedTuple):
    """A reason, what it makes of a click, and the test of whether it applies."""

    verdict: Literal["answered", "unknown", "possibly dead"]
    reason: str
    applies: Callable[[Click], object]


def _is_bare(click: Click) -> bool:
    tag, attributes = click.target.tag, click.target.attributes
    is_marked = controls.is_control(tag, attributes) or controls.looks_clickable(attributes)
    return not is_marked and not click.known_control


def _leads_here(click: Click) -> bool:
    return controls.leads_to(click.target, click.page) and not click.anchor_missing


def _may_lead_here(click: Click) -> bool:
    has_address = bool(controls.link_address(click.target))
    return click.names_heading and (not has_address or controls.leads_to(click.target, click.page))


def _leads_to_top(click: Click) -> bool:
    return click.jumped_to_top and controls.leads_to_top(click.target)


def _opens_unseen(click: Click) -> bool:
    return Way.WINDOW in click.blind_to and controls.opens_elsewhere(click.target)


def _is_idle(click: Click) -> bool:
    is_reset = click.target.attributes.get("type") == "reset"
    return is_reset or (not click.meant and controls.may_be_idle(click.target))


def _misses(way: Way) -> Callable[[Click], bool]:
    return lambda click: way in click.blind_to and way in controls.ways_to_work(click.target) | click.may_use


# The first rule that applies decides. A click to which none applies is certainly dead.
RULES = (
    Rule("answered", "something was seen to happen", lambda click: click.answered),
    Rule("answered", "a field only takes the focus", lambda click: controls.is_field(click.target)),
    Rule("answered", "it is already chosen", lambda click: click.current or controls.is_chosen(click.target)),
    Rule("answered", "its last result still shows", lambda click: click.result_shows),
    Rule("answered", "it leads to the page that is showing", _leads_here),
    Rule("answered", "it leads to the top of the page", _leads_to_top),
    Rule("answered", "the browser works it", lambda click: controls.is_worked_by_browser(click.target)),
    Rule("answered", "the browser opens it elsewhere", _opens_unseen),
    Rule("answered", "the browser points out a wrong field", lambda click: click.form_refused),
    Rule("answered", "it is plain text", lambda click: _is_bare(click) and controls.is_text(click.target)),
    Rule("unknown", "nothing says that it is a control", _is_bare),
    Rule("unknown", "it is disabled", lambda click: controls.is_disabled(click.target)),
    Rule("unknown", "the page was not watched for long enough", lambda click: not click.watched),
    Rule("possibly dead", "its form already shows an error", lambda click: click.form_shows_error),
    Rule("possibly dead", "its form has nothing to send", lambda click: click.form_empty),
    Rule("possibly dead", "it may have had nothing to do", _is_idle),
    Rule("possibly dead", "it was only tried in passing", lambda click: click.in_passing),
    Rule("possibly dead", "it has worked before", lambda click: click.worked_before),
    Rule("possibly dead", "it may need something to be selected", lambda click: click.lacks_selection),
    Rule("possibly dead", "what it names is already showing", _may_lead_here),
    Rule("possibly dead", "the browser may have refused its form", _misses(Way.VALIDATION)),
    Rule("possibly dead", "it may have redrawn a canvas", _misses(Way.CANVAS)),
    Rule("possibly dead", "it may have changed only a style or one character", _misses(Way.DETAIL)),
    Rule("possibly dead", "it may have copied, printed, played or picked something", _misses(Way.DEVICE)),
    Rule("possibly dead", "it may have opened a tab, a download or a dialog", _misses(Way.WINDOW)),
    Rule("possibly dead", "its answer may still have been on its way", _misses(Way.SERVER)),
)


def judge(click: Click) -> Judgement:
    """Decide whether a click was answered."""
    rule = next((rule for rule in RULES if rule.applies(click)), None)
    if rule is None:
        return Judgement(False)
    if rule.verdict == "answered":
        return Judgement(True)
    return Judgement(None, rule.reason if rule.verdict == "possibly dead" else None)
