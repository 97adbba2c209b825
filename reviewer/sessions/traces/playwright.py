"""Turns a Playwright trace into steps, and credits each with what happened until the next one acted."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from reviewer.sessions.controls import Way, is_scripted
from reviewer.sessions.traces.effects import judge_clicks
from reviewer.sessions.traces.markup import click_on, row_text
from reviewer.sessions.traces.playwright_archive import (
    NEWEST_VERSION,
    BrowserCall,
    Entry,
    TraceEntries,
    error_text,
)
from reviewer.sessions.traces.playwright_calls import CallStep, step_of, took_value
from reviewer.sessions.traces.playwright_endings import ending_of
from reviewer.sessions.traces.playwright_requests import credit, failed_pictures, requests_of
from reviewer.sessions.traces.playwright_snapshots import (
    DomElement,
    Element,
    FrameSnapshots,
    differences,
    lineage,
    new_texts,
    path_to,
    shown_text,
)
from reviewer.sessions.traces.playwright_troubles import broken_pictures, note_obstacle
from reviewer.sessions.traces.requests import Request, begun_by, note_failed_request, note_silence
from reviewer.sessions.traces.steps import PASSIVE_ACTIONS, PageChange, RecordedTrace

_BLIND_TO = Way.DEVICE | Way.VALIDATION
# Some releases that wrote these versions recorded no downloads, dialogs or new tabs.
_VERSIONS_WITHOUT_EVENTS = (5, 6, 7)
_ANSWERS = frozenset({"download", "dialog", "page", "popup", "fileChooser", "Dialog", "Artifact"})
_NAVIGATED = re.compile(r'\s*navigated to "(.*)"')


def read_playwright(entries: TraceEntries, read_picture: Callable[[str], bytes | None]) -> RecordedTrace:
    """Turn the entries of one trace into a session."""
    session = _Session(entries)
    trace = RecordedTrace(
        "playwright", list(session.steps), entries.epoch, secrets=_cookies(entries.requests)
    )
    trace.ending = ending_of(entries, list(session.by_call.values()))
    moments = [frame.get("timestamp", 0) for frame in entries.frames]
    for step in session.acting if moments else ():
        frame = entries.frames[max(0, bisect_left(moments, step.at) - 1)]
        step.picture = partial(read_picture, frame.get("file") or f"resources/{frame.get('sha1')}")
        step.pictured_text = partial(session.text_between, frame.get("timestamp", 0), step.at)
    if entries.version > NEWEST_VERSION:
        trace.cautions.append(f"a trace format newer than version {NEWEST_VERSION}, so check a timeline")
    if entries.title and not trace.ending.test:
        trace.cautions.append("no word of whether its test passed. Import the suite's JUnit XML for that")
    if entries.cut_short:
        trace.cautions.append("a last line that is cut short, which was left out")
    if not entries.snapshots and any(step.action == "click" for step in session.acting):
        trace.cautions.append("no snapshots, so the effect of a click is unknown. Record with snapshots on")
    return trace


def _cookies(requests: list[Entry]) -> set[str]:
    sides = (request.get(side) or {} for request in requests for side in ("request", "response"))
    values = (str(cookie.get("value")) for side in sides for cookie in side.get("cookies") or ())
    return {value for value in values if len(value) >= 8}


class _Session:
    def __init__(self, entries: TraceEntries) -> None:
        self.by_call = {call.id: step for call in entries.calls.values() if (step := step_of(call))}
        for snapshot in entries.snapshots:
            # A call waits for its element, and acts only after this snapshot.
            if _phase(snapshot) in ("action", "input") and (step := self.by_call.get(_call_id(snapshot))):
                step.at = max(step.at, snapshot["timestamp"])
        self.steps = sorted(self.by_call.values(), key=lambda step: step.at)
        self.acting = [step for step in self.steps if step.acts]
        self._starts = [step.at for step in self.acting]
        self._main_frames: set[str] = set()
        self._may_use_device = entries.may_use_device
        # Every snapshot, with its time.
        self._seen: list[tuple[float, str, DomElement]] = []
        self._watch(entries.snapshots)
        self._credit_events(entries)
        requests = list(requests_of(entries.requests, self._main_frames))
        for request in requests:
            if (step := self._cause(request.start)) and not step.has_downloaded:
                credit(step, request, step.tab)
        self._fill_pages()
        has_events = entries.version not in _VERSIONS_WITHOUT_EVENTS or any(
            event.get("method") in _ANSWERS for event in entries.events
        )
        judge_clicks(self.steps, _BLIND_TO if has_events else _BLIND_TO | Way.WINDOW)
        self._note_troubles(requests, sorted(frame.get("timestamp", 0) for frame in entries.frames))

    def text_between(self, start: float, end: float) -> str | None:
        """Return the text of the snapshots around a stretch of time, or None if they don't tell all of it."""
        before = {frame: root for time, frame, root in self._seen if time < start}
        roots = [*before.values(), *(root for time, _, root in self._seen if start <= time <= end)]
        texts = [shown_text(root) for root in roots]
        return None if not texts or None in texts else " ".join(filter(None, texts))

    def _cause(self, time: float) -> CallStep | None:
        index = bisect_left(self._starts, time)
        return self.acting[index - 1] if index else None

    def _watch(self, snapshots: list[Entry]) -> None:
        frames: dict[str, FrameSnapshots] = defaultdict(FrameSnapshots)
        for snapshot in snapshots:
            frame_id, time, phase = snapshot["frameId"], snapshot["timestamp"], _phase(snapshot)
            frame = frames[frame_id]
            previous = frame.latest
            marks = frame.add(snapshot["html"])
            root = frame.latest
            assert root is not None
            self._seen.append((time, frame_id, root))
            own = self.by_call.get(_call_id(snapshot))
            if snapshot.get("isMainFrame"):
                self._main_frames.add(frame_id)
                if own and (phase != "after" or own.action in PASSIVE_ACTIONS):
                    own.page = snapshot["frameUrl"]
                if own:
                    own.tab = snapshot["pageId"]
            if own and (own.click or own.action not in PASSIVE_ACTIONS) and not own.frame:
                self._aim(own, snapshot, root, marks)
            cause = self._cause(time)
            if cause is None or cause.tab != snapshot["pageId"]:
                continue
            if snapshot.get("isMainFrame"):
                cause.after, cause.after_time, cause.after_address = root, time, snapshot["frameUrl"]
                if (
                    cause.after_address.rstrip("#") != (cause.page or "").rstrip("#")
                    or cause.action == "view"
                ):
                    cause.to_page = cause.after_address
            if previous is None:
                continue
            if cause.click and frame.has_canvas:
                cause.click.blind_to |= Way.CANVAS
            if any("ref" not in sheet for sheet in snapshot.get("resourceOverrides") or ()):
                cause.changes.append(PageChange((frame_id, "style sheets"), time))
            if previous is not root and previous != root:
                changes = differences(previous, root, (frame_id,), time)
                # Playwright scrolls the next element into view, which is not the last step's doing.
                is_aiming = own is not cause and phase in ("action", "input")
                cause.changes += [
                    c for c in changes if not (is_aiming and "__playwright_scroll" in str(c.place))
                ]
            if cause.frame == frame_id:
                cause.watched_until = time
                if cause.action in ("type", "select") and not cause.changed and not cause.to_page:
                    cause.changed = took_value(cause, root)

    def _aim(self, step: CallStep, snapshot: Entry, root: DomElement, marks: list[Any]) -> None:
        """Take the step's element from a snapshot's mark. Older traces keep earlier calls' marks too."""
        call_id = _call_id(snapshot)
        own = [element for mark, element in marks if mark in ("", call_id, snapshot.get("snapshotName"))]
        path = path_to(root, own[0]) if len(own) == 1 else None
        if path is None:
            return
        selectors = step.target.selectors if step.target else ()
        elements = lineage(root, path)
        click = step.click = click_on(elements, selectors)
        step.row_text = partial(row_text, elements)
        click.target = click.target._replace(identity=(snapshot["frameId"], click.target.identity))
        if self._may_use_device and is_scripted(click.target):
            click.may_use |= Way.DEVICE
        if _phase(snapshot) != "after":
            step.frame, step.before, step.path = snapshot["frameId"], root, path

    def _credit_events(self, entries: TraceEntries) -> None:
        for event in entries.events:
            step, parameters = self._cause(event["time"]), event.get("params") or {}
            if step is None:
                continue
            method = parameters.get("type") if event.get("method") == "__create__" else event.get("method")
            if method == "pageError":
                step.page_error = step.page_error or error_text(parameters.get("error"))
            elif method in _ANSWERS and step.action == "click":
                step.changed = True
                step.has_downloaded |= method in ("download", "Artifact")
        for call in entries.calls.values():
            step = self._cause(call.start)
            if step and step.action == "click" and _answers_a_click(call):
                step.changed = True

    def _note_troubles(self, requests: list[Request], paints: list[float]) -> None:
        looks = [time for time, _, _ in self._seen]
        for step, begun in zip(self.acting, begun_by(self.acting, requests), strict=True):
            note_failed_request(step, begun)
            note_silence(step, begun, looks, paints)
        failed, pictured = failed_pictures(requests), set()
        for step in self.steps:
            if not step.valid:
                note_obstacle(step, step.call.log, step.before)
            if step.before and step.after:
                step.new_texts = partial(new_texts, step.before, step.after)
            if known := {url for url, end in failed.items() if end < step.after_time}:
                for picture in broken_pictures(
                    [Element(step.after, step.after[0])], step.after_address, known
                ):
                    if (step.after_address, picture.identity) not in pictured:
                        pictured.add((step.after_address, picture.identity))
                        step.broken.append(picture)

    def _fill_pages(self) -> None:
        """Where snapshots are missing, a step's page is where the steps before it led."""
        for step in self.acting:
            logged = [match[1] for match in map(_NAVIGATED.match, step.call.log) if match]
            elsewhere = [address for address in logged if address.rstrip("#") != step.page]
            asked = step.call.parameters.get("url") if step.action == "view" else None
            step.to_page = step.to_page or next(reversed(elsewhere), asked)
        address = None
        for step in self.steps:
            step.page = step.page or address
            address = step.to_page or step.page


def _phase(snapshot: Entry) -> str:
    return str(snapshot.get("phase") or snapshot.get("snapshotName", "").partition("@")[0])


def _call_id(snapshot: Entry) -> str:
    return str(snapshot.get("callId") or snapshot.get("snapshotName", "").partition("@")[2])


def _answers_a_click(call: BrowserCall) -> bool:
    """A script that handles a dialog, or gives files to a chooser, shows that the click opened one."""
    return call.owner == "Dialog" or (
        call.owner == "ElementHandle" and call.method.startswith("setInputFile")
    )
