"""Reads an rrweb recording, by itself or inside a replay export, by replaying its mutations."""

import base64
import json
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from reviewer.importers.traces.controls import (
    UNSEEN_EVERYWHERE,
    UNSEEN_OUTSIDE_THE_PAGE,
    Target,
    words_pattern,
)
from reviewer.importers.traces.effects import judge_clicks
from reviewer.importers.traces.limits import unpack_text
from reviewer.importers.traces.rrweb_page import ReplayedPage
from reviewer.importers.traces.steps import DamagedTrace, PageChange, RecordedStep, RecordedTrace

Event = dict[str, Any]

# rrweb's numbers for the types of event, the sources of incremental ones, and the kinds of mouse interaction.
_FULL_SNAPSHOT, _INCREMENTAL, _META, _CUSTOM = 2, 3, 4, 5
_MUTATION, _MOUSE, _SCROLL, _INPUT, _MEDIA, _CANVAS = 0, 2, 3, 5, 7, 9
_MOUSE_DOWN, _CLICK, _FOCUS, _BLUR, _TOUCH_START = 1, 2, 5, 6, 7

# All in milliseconds.
_SAME_GESTURE = 30
_BY_THE_PAGE = 150
_LONGEST_PRESS = 1000
_LATEST_EFFECT = 7000

_UNSEEN = words_pattern(f"{UNSEEN_EVERYWHERE}|{UNSEEN_OUTSIDE_THE_PAGE}")
_WRAPPERS = ("events", "rrweb_data", "snapshots", "data", "session", "recording")


def events_in(document: Any) -> list[Event]:
    """Return the rrweb events of a JSON document, or none if it is something else."""
    events = list(_unwrapped(document, None, 0))
    is_recording = any(
        (event["type"] == _FULL_SNAPSHOT and (isinstance(event["data"], str) or "node" in event["data"]))
        or (event["type"] == _INCREMENTAL and "source" in event["data"])
        or (event["type"] == _META and "href" in event["data"])
        for event in events
    )
    return events if is_recording else []


def _unwrapped(value: Any, window: Any, depth: int) -> Iterator[Event]:
    if depth > 4:
        return
    if isinstance(value, list):
        # A line of a PostHog export may be a pair of a window's id and an event.
        if len(value) == 2 and isinstance(value[0], str):
            window = value[0]
        for item in value:
            if not _is_event(item):
                yield from _unwrapped(item, window, depth + 1)
            else:
                yield item if window is None else {"windowId": window, **item}
    elif isinstance(value, dict):
        for key in _WRAPPERS:
            inner = value.get(key)
            inner = [inner] if _is_event(inner) else inner
            yield from _unwrapped(inner, value.get("window_id", window), depth + 1)


def _is_event(item: Any) -> bool:
    return (
        type(item) is dict
        and type(item.get("type")) in (int, float)
        and type(item.get("timestamp")) in (int, float)
        and type(item.get("data")) in (dict, str)
    )


def read_rrweb(events: list[Event], name: str) -> RecordedTrace:
    """Turn the events of one recording into steps. Each browser window is replayed by itself."""
    if 10**9 < events[0]["timestamp"] < 10**10:
        raise DamagedTrace(f"{name} has timestamps in seconds, but rrweb writes milliseconds.")
    windows: dict[str, _Replay] = {}
    for event in sorted(events, key=lambda event: event["timestamp"]):
        window = str(event.get("windowId"))
        if window not in windows:
            windows[window] = _Replay()
        data = _inflated(event["data"], name) if "cv" in event else event["data"]
        windows[window].apply(event["type"], event["timestamp"], data)
    trace = RecordedTrace([])
    for replay in windows.values():
        replay.finish(others=[other.opened for other in windows.values() if other is not replay])
        trace.steps += replay.steps
        trace.secrets |= replay.secrets
    trace.steps.sort(key=lambda step: step.time or 0)
    if any(step.action == "click" and step.target is None for step in trace.steps):
        trace.cautions.append("clicks on elements that no snapshot holds, whose names are unknown")
    return trace


def _inflated(data: Any, name: str) -> Any:
    """PostHog compresses a full snapshot, and each list of a mutation, into a string of bytes."""

    def inflate(packed: str) -> Any:
        try:
            content = base64.b64decode(packed) if packed.startswith("H4sI") else packed.encode("latin-1")
            return json.loads(unpack_text(content, name))
        except (ValueError, zlib.error) as error:
            raise DamagedTrace(f"{name} has a compressed event that can't be unpacked: {error}.") from error

    if isinstance(data, str):
        return inflate(data)
    lists = ("adds", "removes", "texts", "attributes")
    return {
        key: inflate(value) if key in lists and isinstance(value, str) else value
        for key, value in data.items()
    }


class _Replay:
    """One window's steps, gathered an event at a time."""

    def __init__(self) -> None:
        self.steps: list[RecordedStep] = []
        self.secrets: set[str] = set()
        self.opened = 0.0
        self._page = ReplayedPage()
        self._address: str | None = None
        self._now = 0.0
        self._pressed_at: float | None = None
        self._focus: int | None = None
        self._knows_focus = False
        # The values of the field that is being typed into, with their times. The first is from before.
        self._values: list[tuple[float, str]] = []

    def apply(self, kind: int, time: float, data: Any) -> None:
        self.opened = self.opened or time
        self._now = time
        if kind == _INCREMENTAL:
            source = data.get("source")
            if source == _MUTATION:
                self._note(self._page.mutate(data, time))
            elif source == _MOUSE:
                self._use_mouse(data.get("type"), data.get("id"))
            elif source == _INPUT:
                self._take_input(data)
            elif source in (_SCROLL, _MEDIA, _CANVAS):
                self._note([PageChange((data.get("id"), source), time)])
        elif kind == _FULL_SNAPSHOT:
            self._page.load(data["node"])
        elif kind == _META:
            self._arrive(data.get("href"), is_new_document=True)
        elif kind == _CUSTOM and data.get("tag") in ("$pageview", "$url_changed"):
            self._arrive((data.get("payload") or {}).get("href"), is_new_document=False)

    def finish(self, others: list[float]) -> None:
        """Judge the steps. `others` are the times at which other windows opened."""
        self._close_step(self._now)
        for step in self.steps:
            if step.action == "click" and any(0 <= opened - (step.time or 0) < 3000 for opened in others):
                step.changed = True
        judge_clicks(self.steps, _UNSEEN)

    def _since_step(self) -> float:
        return self._now - (self.steps[-1].time or 0) if self.steps else float("inf")

    def _note(self, changes: list[PageChange]) -> None:
        if self.steps and changes:
            if self._since_step() > _LATEST_EFFECT:
                changes = [change._replace(idle=True) for change in changes if change.numeric]
            self.steps[-1].changes += changes

    def _begin(self, action: str, target: Target | None, time: float) -> RecordedStep:
        self._close_step(time)
        step = RecordedStep(action, time, self._address, target, watched_until=time)
        self.steps.append(step)
        return step

    def _close_step(self, time: float) -> None:
        if not self.steps:
            return
        step = self.steps[-1]
        if step.watched_until is not None:
            step.watched_until = time
        if self._values:
            step.changed = _took_value(self._values, step.changes)
            step.typed = _entered(self._values) if step.action == "type" else ()
            self._values = []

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
        if interaction in (_MOUSE_DOWN, _TOUCH_START):
            self._pressed_at = self._now
        elif interaction in (_FOCUS, _BLUR):
            self._knows_focus = True
            self._focus = node if interaction == _FOCUS else None
        elif interaction == _CLICK:
            self._click(node)

    def _click(self, node: Any) -> None:
        target = self._page.target(node)
        pressed_at, self._pressed_at = self._pressed_at, None
        last = self.steps[-1] if self.steps else None
        if pressed_at is None and last and last.action == "click" and last.target:
            at_once = self._now - (last.watched_until or 0) <= _SAME_GESTURE
            if at_once and (target is None or target.identity != last.target.identity):
                # A label or a script passed the click on, as to a hidden file input.
                last.changed = True
                return
        if pressed_at is None or self._now - pressed_at > _LONGEST_PRESS:
            pressed_at = self._now
        step = self._begin("click", target, pressed_at)
        step.watched_until = self._now
        if last:
            # Some controls answer as soon as the button goes down.
            step.changes = [change for change in last.changes if change.time >= pressed_at]
            step.changes = [change._replace(idle=False) for change in step.changes]
            del last.changes[len(last.changes) - len(step.changes) :]

    def _take_input(self, data: Event) -> None:
        node = data.get("id")
        kind = self._page.field_kind(node)
        before, value = self._page.set_value(node, data)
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
            self._begin(kind, self._page.target(node), self._now)
            self._values = [(0, before), (self._now, value)]
            return
        if kind == "type":
            self.secrets.add(value)
        self._note([PageChange((node, "value"), self._now)])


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
    return None if any(not change.numeric for change in changes) else False


def _entered(values: list[tuple[float, str]]) -> tuple[str, ...]:
    """Return the texts that the field held, without those that the next keystroke only made longer."""
    texts = [value for _, value in values[1:]]
    return tuple(
        text
        for text, later in pairwise([*texts, ""])
        if text and (later == text or not later.startswith(text))
    )
