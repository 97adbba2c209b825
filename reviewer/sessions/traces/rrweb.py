"""Reads an rrweb recording, by itself or inside a replay export, by replaying its mutations."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

from reviewer.sessions.controls import Way, destination, leads_to, opens_elsewhere
from reviewer.sessions.judging import Click
from reviewer.sessions.traces.effects import is_restyling, judge_clicks
from reviewer.sessions.traces.limits import Allowance
from reviewer.sessions.traces.requests import Request, begun_by, note_failed_request
from reviewer.sessions.traces.rrweb_events import (
    CUSTOM,
    FULL_SNAPSHOT,
    INCREMENTAL,
    META,
    PLUGIN,
    RrwebEvent,
    inflated,
)
from reviewer.sessions.traces.rrweb_tabs import OpenPages
from reviewer.sessions.traces.steps import DamagedTrace, PageChange, RecordedTrace, Step

# rrweb's numbers for the sources of incremental events, and the kinds of mouse interaction.
_MUTATION, _MOUSE, _SCROLL, _INPUT, _MEDIA, _CANVAS = 0, 2, 3, 5, 7, 9
_STYLE_RULE, _STYLE_DECLARATION, _ADOPTED_STYLES = 8, 13, 15
_MOUSE_DOWN, _CLICK, _FOCUS, _BLUR, _TOUCH_START = 1, 2, 5, 6, 7

# All in milliseconds.
_SAME_GESTURE = 30
_BY_THE_PAGE = 150
_BEFORE_MOUSE_DOWN = 10
_LONGEST_PRESS = 5000
_SLOWEST_WINDOW = 1000
_LATEST_EFFECT = 7000

_BLIND_TO = Way.WINDOW | Way.DEVICE | Way.VALIDATION | Way.SERVER


def read_rrweb(events: list[RrwebEvent], allowance: Allowance) -> RecordedTrace:
    """Turn the events of one recording into steps. Each browser window is replayed by itself."""
    if 10**9 < events[0]["timestamp"] < 10**10:
        raise DamagedTrace(f"{allowance.name} has timestamps in seconds, but rrweb writes milliseconds.")
    windows: dict[str, _Replay] = {}
    for event in sorted(events, key=lambda event: event["timestamp"]):
        window = str(event.get("windowId"))
        if window not in windows:
            windows[window] = _Replay()
        data = inflated(event["data"], allowance) if "cv" in event else event["data"]
        windows[window].apply(event["type"], event["timestamp"], data)
    trace = RecordedTrace("rrweb")
    for replay in windows.values():
        replay.finish(others=[other.opened for other in windows.values() if other is not replay])
        trace.steps += replay.steps
        trace.secrets |= replay.secrets
    trace.steps.sort(key=lambda step: step.at)
    if any(step.action == "click" and step.target is None for step in trace.steps):
        trace.cautions.append("clicks on elements that no snapshot holds, whose names are unknown")
    return trace


class _Replay:
    """One window's steps, gathered an event at a time."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.secrets: set[str] = set()
        self.opened = 0.0
        self._pages = OpenPages()
        self._requests: list[Request] = []
        self._address: str | None = None
        self._is_told_addresses = False
        self._now = 0.0
        self._pressed_at: float | None = None
        self._focus: int | None = None
        self._knows_focus = False
        # The click after which its element lost the focus by itself, and that element.
        self._left_by: tuple[Step, Any] | None = None
        # The values of the field that is being typed into, with their times. The first is from before.
        self._values: list[tuple[float, str]] = []

    def apply(self, kind: int, time: float, data: Any) -> None:
        self.opened = self.opened or time
        self._now = time
        if kind == INCREMENTAL:
            source = data.get("source")
            if source == _MUTATION:
                self._note(self._pages.mutated_by(data).mutate(data, time))
            elif source == _MOUSE:
                self._use_mouse(data.get("type"), data.get("id"))
            elif source == _INPUT:
                self._take_input(data)
            elif source in (_SCROLL, _MEDIA, _CANVAS) or _restyles(data):
                self._note([PageChange((data.get("id"), source), time)])
        elif kind == FULL_SNAPSHOT:
            self._pages.load(data["node"], self._address)
        elif kind == META:
            self._arrive(data.get("href"), is_new_document=True)
        elif kind == PLUGIN and data.get("plugin") == "rrweb/network@1":
            self._requests += _requests(data.get("payload") or {}, time)
        elif kind == CUSTOM and data.get("tag") in ("$pageview", "$url_changed"):
            self._is_told_addresses = True
            self._arrive((data.get("payload") or {}).get("href"), is_new_document=False)

    def finish(self, others: list[float]) -> None:
        """Judge the steps. `others` are the times at which other windows opened."""
        self._close_step(self._now)
        for step in self.steps:
            if step.action == "click" and any(0 <= opened - step.at < 3000 for opened in others):
                step.changed = True
        judge_clicks(self.steps, _BLIND_TO)
        for step, begun in zip(self.steps, begun_by(self.steps, self._requests), strict=True):
            note_failed_request(step, begun)

    def _since_step(self) -> float:
        return self._now - self.steps[-1].at if self.steps else float("inf")

    def _note(self, changes: list[PageChange]) -> None:
        if self.steps and changes:
            if self._since_step() > _LATEST_EFFECT:
                changes = [change._replace(idle=True) for change in changes]
            self.steps[-1].changes += changes

    def _begin(self, action: str, click: Click | None, time: float) -> Step:
        self._close_step(time)
        self._left_by = None
        step = Step(action, self._address, at=time, click=click, watched_until=time)
        self.steps.append(step)
        return step

    def _close_step(self, time: float) -> None:
        if not self.steps:
            return
        step = self.steps[-1]
        if step.watched_until is not None:
            step.watched_until = time
        self._follow_link(step)
        if self._values:
            step.changed = _took_value(self._values, step.changes)
            step.typed = _entered(self._values) if step.action == "type" else ()
            self._values = []

    def _follow_link(self, step: Step) -> None:
        """rrweb records no `pushState`. A link after which content was replaced has led where it said."""
        link, page = step.target, step.page or ""
        if step.action != "click" or link is None or step.to_page or self._is_told_addresses:
            return
        address = destination(link, page)
        has_replaced = address and any(change.replaces and not change.idle for change in step.changes)
        is_route = has_replaced and urlsplit(address)[:2] == urlsplit(page)[:2] and not leads_to(link, page)
        if is_route and not opens_elsewhere(link):
            step.to_page = self._address = address

    def _arrive(self, address: Any, is_new_document: bool) -> None:
        if not isinstance(address, str) or not address:
            return
        follows_click = self._since_step() <= _LATEST_EFFECT and self.steps[-1].action == "click"
        if address != self._address:
            step = self.steps[-1] if follows_click else self._begin("view", None, self._now)
            step.to_page = self._address = address
        elif is_new_document and follows_click:
            # The page was loaded again, or the recorder took one of its periodic snapshots.
            self.steps[-1].watched_until = None

    def _use_mouse(self, interaction: Any, node: Any) -> None:
        if interaction != _BLUR:
            self._address = self._pages.return_to(node) or self._address
        if interaction in (_MOUSE_DOWN, _TOUCH_START):
            self._pressed_at = self._now
        elif interaction in (_FOCUS, _BLUR):
            self._move_focus(node, interaction == _FOCUS)
        elif interaction == _CLICK:
            self._click(node)

    def _move_focus(self, node: Any, is_gained: bool) -> None:
        """Focus that leaves just after a click, and comes back to the same node, was in another window."""
        if is_gained and self._left_by and self._left_by[1] == node:
            self._left_by[0].changed = True
        after_click = self._since_step() <= _SLOWEST_WINDOW and self.steps[-1].action == "click"
        left = not is_gained and after_click and self._pressed_at is None
        self._left_by = (self.steps[-1], node) if left else None
        self._knows_focus = True
        self._focus = node if is_gained else None

    def _click(self, node: Any) -> None:
        click = self._pages.front.click_on(node)
        pressed_at, self._pressed_at = self._pressed_at, None
        last = self.steps[-1] if self.steps else None
        if pressed_at is None and last and last.action == "click" and last.target:
            at_once = self._now - (last.watched_until or 0) <= _SAME_GESTURE
            if at_once and (click is None or click.target.identity != last.target.identity):
                # A label or a script passed the click on, as to a hidden file input.
                last.changed = True
                return
        if pressed_at is None or self._now - pressed_at > _LONGEST_PRESS:
            pressed_at = self._now
        elif last and pressed_at - last.at > _BY_THE_PAGE:
            # A listener for `pointerdown` runs before the `mousedown` that rrweb records.
            pressed_at -= _BEFORE_MOUSE_DOWN
        early = []
        if last:
            # Some controls answer as soon as the button goes down.
            pressed_at = max(pressed_at, last.at)
            early = [change._replace(idle=False) for change in last.changes if change.time >= pressed_at]
            del last.changes[len(last.changes) - len(early) :]
        step = self._begin("click", click, pressed_at)
        step.changes, step.watched_until = early, self._now

    def _take_input(self, data: RrwebEvent) -> None:
        node = data.get("id")
        kind = self._pages.front.field_kind(node)
        before, value = self._pages.front.set_value(node, data)
        last = self.steps[-1] if self.steps else None
        if self._values and last and last.target and last.target.identity == node:
            self._values.append((self._now, value))
            return
        if before == value:
            return
        after_click = last is not None and last.action == "click" and self._since_step() <= _BY_THE_PAGE
        in_focus = node == self._focus
        by_person = data.get(
            "userTriggered", in_focus or (not after_click and (kind == "select" or not self._knows_focus))
        )
        if kind in ("type", "select") and by_person:
            self._begin(kind, self._pages.front.click_on(node), self._now)
            self._values = [(0, before), (self._now, value)]
            return
        if kind == "type":
            self.secrets.add(value)
        self._note([PageChange((node, "value"), self._now)])


def _requests(payload: RrwebEvent, time: float) -> Iterator[Request]:
    """Read the network plugin's entries, which are written as each request ends. PostHog's are alike."""
    for entry in payload.get("requests") or ():
        if entry.get("initiatorType") in ("fetch", "xmlhttprequest") and not payload.get("isInitial"):
            start = entry.get("timestamp") or time - (entry.get("endTime") or 0) + (
                entry.get("startTime") or 0
            )
            # A status of 0 is given for one that failed, one that was called off and one from another origin.
            status = entry.get("status") or entry.get("responseStatus") or -1
            yield Request(entry.get("method") or "", str(entry.get("name")), "fetch", start, time, status)


def _restyles(data: RrwebEvent) -> bool:
    if data.get("source") == _STYLE_RULE and data.get("adds"):
        return is_restyling(" ".join(str(added.get("rule")) for added in data["adds"]))
    return data.get("source") in (_STYLE_RULE, _STYLE_DECLARATION, _ADOPTED_STYLES)


def _took_value(values: list[tuple[float, str]], changes: list[PageChange]) -> bool | None:
    """Tell whether a field kept anything. A dead one puts its old value back at once, every time."""
    start = values[0][1]
    if values[-1][1] != start:
        return True
    for (time, value), (next_time, next_value) in pairwise(values[1:]):
        grew = next_value != value and next_value.startswith(value)
        if value != start and (grew or next_time - time > _BY_THE_PAGE):
            return True
    # A field that sends what is typed is empty afterwards, and works.
    return None if any(not change.numeric and not change.idle for change in changes) else False


def _entered(values: list[tuple[float, str]]) -> tuple[str, ...]:
    """Return the texts that the field held, without those that the next keystroke only made longer."""
    texts = [value for _, value in values[1:]]
    return tuple(
        text
        for text, later in pairwise([*texts, ""])
        if text and (later == text or not later.startswith(text))
    )
