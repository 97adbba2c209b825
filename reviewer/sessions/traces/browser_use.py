"""Reads a browser-use history. Files carry no version, so every name that a release has used is accepted."""

import base64
import binascii
import re
from collections.abc import Iterator
from functools import partial
from math import dist
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from reviewer.sessions.controls import Way
from reviewer.sessions.event import Target
from reviewer.sessions.judging import Click
from reviewer.sessions.traces.browser_use_listing import AgentTurn, judge_turns, listing_of
from reviewer.sessions.traces.pictures import picture_beside
from reviewer.sessions.traces.steps import PASSIVE_ACTIONS, RecordedTrace, Step

Item = dict[str, Any]

_NAMES = {
    "click": "click click_element click_element_by_index",
    "type": "input input_text",
    "select": "select_dropdown select_dropdown_option",
    "view": "navigate go_to_url open_tab search search_google",
    "back": "go_back",
    "reload": "refresh reload",
    "switch": "switch switch_tab close close_tab",
    "scroll": "scroll scroll_down scroll_up scroll_to_text find_text",
    "press": "send_keys",
    "upload": "upload_file",
    "drag": "drag_drop",
    "wait": "wait",
    "script": "evaluate execute_js",
    "read": "extract extract_content extract_structured_data dropdown_options get_dropdown_options "
    "search_page find_elements screenshot save_pdf save_as_pdf read_file write_file replace_file "
    "replace_file_str",
}
_ACTIONS = {name: action for action, names in _NAMES.items() for name in names.split()}
_STAND_IN = re.compile(r"Something new appeared|Element index changed after action|Page changed after action")
_NEVER_RAN = re.compile(
    r"(?:Element )?(?:with )?[Ii]ndex \d+ (?:not available|does not exist|not found|- has an element)"
    r"|Cannot select option|Could not select option|Element with index \d+ is"
)
_OPENED_SOMETHING = re.compile(r"Downloaded file to|New tab opened|(?:switched to|opened a) new tab")
_CLICKED = re.compile(r'Clicked (?P<tag>[a-z]+)(?: [\w-]+=\S+)*? "(?P<label>[^"]*)"(?: id=(?P<id>[\w-]+))?')
_KEY_NAME = re.compile(
    r"(?:(?:Control|Ctrl|Shift|Alt|Meta|Cmd)\w*\+\w+(?:\+\w+)?|Enter|Return|Tab|Esc(?:ape)?|Backspace|Delete|Insert"
    r"|Space|Home|End|Page ?(?:Up|Down)|(?:Arrow)?(?:Up|Down|Left|Right)|F\d+|\s)+",
    re.IGNORECASE,
)
_STEP_COUNT = re.compile(r"<step_info>\s*Step ?(\d+)(?: of |\.? [Mm]aximum: ?)(\d+)")
_LAST_STEP = re.compile(
    r"(?i)(?:is|at|on) (?:the|my) (?:last|final) step|step limit|max(?:imum)?[ _](?:number of )?steps"
)
_WORDS = (
    "evaluation_previous_goal",
    "valuation_previous_goal",
    "prev_action_evaluation",
    "next_goal",
    "summary",
)
# In pixels.
_SAME_SPOT = 10


class _Point(NamedTuple):
    x: int
    y: int


def history_in(document: Any) -> list[Item] | None:
    """Return the steps of a browser-use history, or None if the document is something else."""
    items = document.get("history") if isinstance(document, dict) else document
    if isinstance(items, dict):
        items = items.get("history")
    if not isinstance(items, list):
        return None
    if not items:
        return [] if isinstance(document, dict) and document.keys() <= {"history", "usage"} else None
    return (
        items
        if any(isinstance(item, dict) and {"model_output", "state"} <= item.keys() for item in items)
        else None
    )


def read_browser_use(history: list[Item], path: Path) -> RecordedTrace:
    """Turn a history into a session: one step for each action that has a result."""
    trace = RecordedTrace("browser-use", session={"outcome": _outcome(history)})
    turns = []
    for item in history:
        state = item.get("state") or {}
        steps = list(_steps(item, trace))
        started = (item.get("metadata") or {}).get("step_start_time")
        for step in steps:
            step.page = state.get("url") or None
            step.at = started * 1000 if isinstance(started, int | float) else 0
        if steps:
            steps[0].agent_note = " ".join(filter(None, [_agent_words(item), steps[0].agent_note])) or None
            steps[0].picture = partial(
                _screenshot, path, state.get("screenshot"), state.get("screenshot_path")
            )
        tabs = len(state.get("tabs") or ())
        acting = [step for step in steps if step.acts]
        turns.append(AgentTurn(state.get("url") or None, tabs, listing_of(item.get("state_message")), acting))
        trace.steps += steps
    judge_turns(turns)
    if any(step.action == "click" for step in trace.steps) and not any(turn.listing for turn in turns):
        trace.cautions.append(
            "no page state, as older releases of browser-use saved none, so no click is surely dead"
        )
    if any("result" not in item for item in history):
        trace.cautions.append("planned actions without results, which were left out")
    return trace


def _as_list(value: Any) -> list[Any]:
    """The earliest files have an object where later ones have a list."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def _steps(item: Item, trace: RecordedTrace) -> Iterator[Step]:
    last = next((step for step in reversed(trace.steps) if step.acts), None)
    plans = [_named(plan) for plan in _as_list((item.get("model_output") or {}).get("action"))]
    results = [result or {} for result in _as_list(item.get("result"))]
    elements = _as_list((item.get("state") or {}).get("interacted_element"))
    for name, parameters in plans:
        # What it only planned to type may still be in its words.
        trace.secrets.update(_typed(name, parameters))
    if not plans and results and results[0].get("error"):
        yield Step("none", valid=False, failure=str(results[0]["error"]))
    previous = None
    for index, ((name, parameters), result) in enumerate(zip(plans, results, strict=False)):
        content = str(result.get("extracted_content") or result.get("long_term_memory") or "")
        if previous is not None and _STAND_IN.match(content):
            if previous.action == "click":
                previous.changed = True
            return
        element = elements[index] if index < len(elements) else None
        previous = _step(name, parameters, result, content, element, last)
        last = previous if previous.acts else last
        yield previous


def _named(plan: Any) -> tuple[str, Item]:
    """Return an action's name and parameters. Some files list every other action too, as null."""
    for name, parameters in (plan or {}).items():
        if parameters is not None and name != "interacted_element":
            return name, parameters if isinstance(parameters, dict) else {}
    return "none", {}


def _typed(name: str, parameters: Item) -> tuple[str, ...]:
    if name == "send_keys":
        keys = str(parameters.get("keys") or "")
        return () if _KEY_NAME.fullmatch(keys) else (keys,)
    if name in ("search", "search_google"):
        return (str(parameters.get("query") or ""),)
    if _ACTIONS.get(name) == "type" or re.search("input|type|fill|paste|password", name):
        return tuple(value for value in parameters.values() if isinstance(value, str))
    return ()


def _step(
    name: str, parameters: Item, result: Item, content: str, element: Any, step_before: Step | None
) -> Step:
    step = Step(_ACTIONS.get(name, name), typed=_typed(name, parameters), key=parameters.get("keys"))
    if isinstance(element, dict) and step.action not in PASSIVE_ACTIONS:
        step.click = Click(_target(element, content), known_control=True)
    elif step.action == "click" and (said := _CLICKED.match(content)):
        # The element is missing where the click opened a tab, but the result describes it.
        attributes = {"id": said["id"]} if said["id"] else {}
        step.click = Click(Target(said["tag"], attributes, said["label"], said[0]), known_control=True)
    elif step.action == "click" and parameters.get("coordinate_x") is not None:
        step.click = _click_at(parameters["coordinate_x"], parameters["coordinate_y"], step_before)
    if result.get("error") or name == "none" or _NEVER_RAN.match(content):
        step.valid = False
        step.failure = str(result.get("error") or content or "The model gave no action.")
    elif step.action == "click" and _OPENED_SOMETHING.search(content):
        step.changed = True
    elif step.action == "type" and "the field's actual value" in content:
        # A field that reformats what is typed has still taken it.
        step.changed = "actual value ''" not in content
    elif step.action == "select" and re.search(r"[Ss]elected (?:option|ARIA|dropdown)", content):
        step.changed = True
    elif step.action == "view":
        step.to_page = parameters.get("url")
    elif step.action == "done":
        step.agent_note = str(parameters.get("text") or "")
    return step


def _click_at(x: float, y: float, step_before: Step | None) -> Click:
    """A history doesn't say what is at a point, so the point names it. A second try may land a little off."""
    point = (round(x), round(y))
    earlier = step_before.target.identity if step_before and step_before.target else None
    if isinstance(earlier, _Point) and dist(earlier, point) <= _SAME_SPOT:
        point = earlier
    target = Target("", {}, identity=_Point(*point), selectors=(f"point={point[0]},{point[1]}",))
    # With no name to go by, it may be any kind of control, or a field.
    return Click(target, known_control=True, may_use=Way.DETAIL)


def _target(element: Item, content: str) -> Target:
    tag = str(element.get("tag_name") or element.get("node_name") or "").lower()
    attributes = {name: str(value or "") for name, value in (element.get("attributes") or {}).items()}
    xpath = str(element.get("xpath") or element.get("x_path") or "")
    editable = attributes.get("contenteditable", "false") != "false"
    said = re.search(r"Clicked button with index \d+: (.*)", content) if not editable else None
    label = element.get("ax_name") or attributes.get("aria-label") or (said[1] if said else "")
    selectors = (f"/{xpath.lstrip('/')}", xpath) if xpath else ()
    return Target(tag, attributes, str(label), (xpath, attributes.get("id")), selectors, editable)


def _agent_words(item: Item) -> str:
    output = item.get("model_output") or {}
    said = {**output, **(output.get("current_state") or {})}
    words = [str(said[key]).strip() for key in _WORDS if said.get(key)]
    return " ".join(words) or str(said.get("memory") or said.get("thought") or said.get("thinking") or "")


def _outcome(history: list[Item]) -> str | None:
    """Say how the session ended. That it is `done` is the agent's own claim."""
    if not history:
        return None
    last = history[-1]
    result = (_as_list(last.get("result")) or [{}])[-1] or {}
    count = _STEP_COUNT.search(last.get("state_message") or "")
    if count is not None:
        out_of_steps = int(count[1]) >= int(count[2])
    else:
        # At its last step the agent is made to say done. Older files show that only in its words.
        out_of_steps = _LAST_STEP.search(str(last.get("model_output"))) is not None
    if result.get("is_done") and result.get("success") is not False:
        return "done"
    if out_of_steps or "maximum steps" in str(result.get("error")):
        return "limit"
    if result.get("is_done"):
        # After three errors in a row browser-use makes the agent stop, which is not giving up.
        errors = [
            any((r or {}).get("error") for r in _as_list(item.get("result"))) for item in history[-4:-1]
        ]
        return "broken" if len(errors) == 3 and all(errors) else "gave_up"
    return "broken" if result.get("error") else None


def _screenshot(history: Path, encoded: Any, stored: Any) -> bytes | None:
    """Older files hold the picture. Newer ones name a file, which is looked for beside the history."""
    if isinstance(encoded, str) and encoded:
        try:
            return base64.b64decode(encoded.rpartition(",")[2])
        except (binascii.Error, ValueError):
            return None
    parts = PureWindowsPath(stored).parts if isinstance(stored, str) else ()
    for depth in (3, 2, 1):
        if len(parts) >= depth and (picture := picture_beside(history, "/".join(parts[-depth:]))):
            return picture
    return None
