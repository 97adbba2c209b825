"""What each call in a Playwright trace is as a step: its action, its element and what it typed."""

import re
from dataclasses import dataclass, field

from reviewer.scanners.error_places import quoted_tag
from reviewer.sessions.event import Target
from reviewer.sessions.judging import Click
from reviewer.sessions.traces.playwright_archive import BrowserCall
from reviewer.sessions.traces.playwright_snapshots import VALUE, DomElement, element_at
from reviewer.sessions.traces.steps import PASSIVE_ACTIONS, Step

_METHODS = {
    "click": "click dblclick tap mouseClick touchscreenTap",
    "check": "check uncheck setChecked",
    "type": "fill type pressSequentially keyboardType keyboardInsertText",
    "select": "selectOption",
    "view": "goto setContent",
    "back": "goBack",
    "forward": "goForward",
    "reload": "reload",
    "press": "press keyboardPress keyboardDown keyboardUp",
    "hover": "hover mouseMove",
    "drag": "dragAndDrop mouseDown mouseUp drop",
    "scroll": "mouseWheel scrollIntoViewIfNeeded",
    "upload": "setInputFiles setInputFilePaths",
    "switch": "newPage bringToFront",
    "focus": "focus blur selectText",
    "dispatch": "dispatchEvent",
    "resize": "setViewportSize",
    "expect": "expect expectScreenshot",
    "script": "evaluateExpression evaluateExpressionHandle evalOnSelector evalOnSelectorAll",
    "wait": "waitForTimeout waitForSelector waitForFunction waitForElementState",
}
_ACTIONS = {method: action for action, methods in _METHODS.items() for method in methods.split()}
_READS = re.compile(
    r"is[A-Z]|query|inner|textContent|inputValue|getAttribute|title|content$|screenshot|ariaSnapshot"
)
_RESOLVED = re.compile(r"resolved to (?:visible )?<([\w-]+)([^>]*)>([^<]*)")
_TEST_ID = re.compile(r'internal:(?:testid|attr)=\[([\w-]+)="([^"]*)"[si]?\]')
_TEXT = re.compile(r'internal:(text|label)="([^"]*)"[si]?')
_ROLE = re.compile(r'internal:role=(\w+)\[name="([^"]*)"[si]?\]')


@dataclass(slots=True, kw_only=True)
class CallStep(Step):
    """A step, with its call and what the snapshots show of it."""

    call: BrowserCall
    tab: str | None = None
    # The frame in which it acted, that frame's page just before, and the path to its element there.
    frame: str | None = None
    before: DomElement = field(default_factory=list)
    path: list[int] = field(default_factory=list)
    # The tab's page when it was last seen after the step, with that time and its address.
    after: DomElement = field(default_factory=list)
    after_time: float = 0
    after_address: str = ""
    has_downloaded: bool = False


def step_of(call: BrowserCall) -> CallStep | None:
    """Return the step that a call makes, or None for Playwright's own housekeeping."""
    if call.owner not in ("Frame", "Page", "ElementHandle") and call.method != "newPage":
        return None
    action = _ACTIONS.get(call.method) or ("read" if _READS.match(call.method) else None)
    if action is None:
        return None
    parameters = call.parameters
    if action == "click" and parameters.get("trial"):
        action = "wait"
    elif action == "click" and parameters.get("button", "left") != "left":
        action = "context_click"
    step = CallStep(action, at=call.start, failure=call.error, call=call)
    if action not in PASSIVE_ACTIONS or call.has_failed:
        step.click = Click(target) if (target := _logged_target(call)) else None
    if action not in PASSIVE_ACTIONS:
        acted = any(line.strip().endswith("action done") for line in call.log)
        step.valid = acted or not call.has_failed
    if action == "check" and "did not change its state" in (call.error or ""):
        step.action, step.valid, step.changed = "click", True, False
    elif action == "type":
        step.typed = (str(parameters.get("value", parameters.get("text", ""))),)
    elif action == "select":
        step.chosen = next(iter(_wanted(call)), "")
    elif action == "check":
        step.chosen = str(parameters.get("checked", call.method != "uncheck")).lower()
    elif action == "press" and call.method != "keyboardUp":
        step.key = str(parameters.get("key"))
    return step


def _logged_target(call: BrowserCall) -> Target | None:
    """Name the element from the call's log and selector, for when no snapshot marks it."""
    selector = call.parameters.get("selector") or call.parameters.get("source")
    selectors: tuple[str, ...] = ()
    if call.method == "expect" and selector in (None, ":root"):
        # An assertion on the page itself, such as on its address.
        return None
    if isinstance(selector, str):
        selector = _ROLE.sub(r'role=\1[name="\2"]', _TEST_ID.sub(r'[\1="\2"]', selector))
        selectors = (_TEXT.sub(r"\1=\2", selector),)
    for line in reversed(call.log):
        if match := _RESOLVED.search(line):
            attributes = dict(quoted_tag(match[2]).attributes)
            is_whole = "…" not in match[3] and match[1] != "textarea" and "contenteditable" not in attributes
            label = attributes.get("aria-label") or (match[3] if is_whole else "")
            return Target(match[1], attributes, label, selectors or line, selectors)
    return Target("", {}, "", selectors, selectors) if selectors else None


def took_value(step: CallStep, page: DomElement) -> bool | None:
    """Tell whether a field took what was typed or chosen, from how it looked before and how it does here."""
    before, after = element_at(step.before, step.path), element_at(page, step.path)
    if not before or not after or after[0] != before[0] or after[1].get("id") != before[1].get("id"):
        return None
    if step.action == "select":
        return _chosen(after) != _chosen(before) or _is_chosen(step.call, _chosen(after))
    if VALUE not in before[1]:
        return True if after != before else None
    typed = step.typed[0]
    if after[1].get(VALUE) != before[1][VALUE] or typed == before[1][VALUE]:
        return True
    # A field that sends or turns into a tag what is typed is empty afterwards, and works.
    return None if "\n" in typed or any(not change.numeric for change in step.changes) else False


def _chosen(element: DomElement) -> list[DomElement]:
    children = [child for child in element[2:] if type(child) is list]
    chosen = [child for child in children if child[1].get("__playwright_selected_") == "true"]
    return chosen + [option for child in children for option in _chosen(child)]


def _wanted(call: BrowserCall) -> list[str]:
    options = call.parameters.get("options") or ()
    return [option[key] for option in options for key in ("label", "valueOrLabel", "value") if key in option]


def _is_chosen(call: BrowserCall, chosen: list[DomElement]) -> bool | None:
    """Tell whether the option that was asked for is chosen. For one asked by index it is unknown."""
    wanted = set(_wanted(call))
    if not wanted or not chosen:
        return None
    for option in chosen:
        text = " ".join("".join(part for part in option[2:] if type(part) is str).split())
        if wanted & {text, option[1].get("value"), option[1].get("label")}:
            return True
    return False
