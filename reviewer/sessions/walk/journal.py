"""Writes one session's events as it goes, each redacted, with a picture of every kind of trouble."""

import re
from collections import Counter

from reviewer.common.text import one_line
from reviewer.redaction import Redactor
from reviewer.sessions.event import Event
from reviewer.sessions.judging import Judgement
from reviewer.sessions.signals.elements import Named, is_generated, name_element
from reviewer.sessions.walk.goals import plain_page, without_origin
from reviewer.sessions.walk.scent import own_words
from reviewer.sessions.walk.sight import Control, Markup, Move, Sight
from reviewer.sessions.walk.tab import Aim
from reviewer.sessions.walk.vocabulary import ADDING, AGREEING, DELETING
from reviewer.sessions.walk.window import Effect, Window

SLOW_MILLISECONDS = 5000
_ORIGIN = re.compile(r"^https?://[^/]*")
_PROSE_ATTRIBUTES = ("aria-label", "placeholder", "title", "alt")
_BAD_INPUT = (400, 409, 422)
_NOT_ALLOWED = (401, 403)
_MISSING = (404, 410)
_SAYS_MISSING = re.compile(r"(?i)\b(404|410|not|no|error|missing|gone|oops|sorry)\b|n['’]t\b")


def _if_slow(milliseconds: float) -> int | None:
    """Round a long wait, and drop a short one, so that events are the same from run to run."""
    if milliseconds <= SLOW_MILLISECONDS:
        return None
    return max(int(round(milliseconds, -3)), SLOW_MILLISECONDS + 500)


class Journal:
    """`sight` is what the persona saw after the last event."""

    def __init__(self, events: list[Event], window: Window, redactor: Redactor) -> None:
        self.events = events
        self.sight = Sight("")
        self._window = window
        self._redactor = redactor
        # A count of the changes so far. A hash of the page would differ with every clock on it.
        self._state = 0
        self._has_deleted = False
        self._arrivals: Counter[str] = Counter()
        self._pictured: set[tuple[object, ...]] = set()
        self._broken_images: set[tuple[str, str]] = set()
        self._out_of_reach: dict[tuple[str, str], list[Event]] = {}

    def page(self, address: str) -> str:
        return self._redactor.address(without_origin(address))

    def link(self, written: str) -> str:
        """Redact an address that may be relative."""
        return self._redactor.address(_ORIGIN.sub("", written))

    def line(self, text: str | None) -> str | None:
        return one_line(self._redactor.text(text), 300) if text else None

    def name(self, markup: Markup) -> Named:
        redactor = self._redactor
        attributes = {
            name: redactor.label(value) if name in _PROSE_ATTRIBUTES else redactor.identifier(value)
            for name, value in markup.attributes.items()
        }
        attributes |= {
            name: self.link(markup.attributes[name]) for name in attributes.keys() & {"href", "src"}
        }
        return name_element(markup.tag, attributes, redactor.label(markup.name), markup.role, [markup.path])

    def add(self, action: str) -> Event:
        event = Event(
            action, self.page(self.sight.address), seq=len(self.events) + 1, state=f"s{self._state}"
        )
        self.events.append(event)
        return event

    async def record(
        self, move: Move, aim: Aim | None, named: Named | None, effect: Effect, judgement: Judgement
    ) -> Event:
        """Add the event of a move. `named` is its element as it was named before anything was typed."""
        is_view = move.action == "view"
        if is_view:
            self.sight = effect.sight
        event = self.add(move.action)
        to_page = self.page(effect.sight.address)
        if named:
            event.element, event.spellings = named
        if to_page != event.page or is_view:
            event.to_page = to_page
        event.changed, event.doubt = judgement
        event.http_status, event.agent_note = effect.status, self.line(move.note)
        event.doubt = self._why_rightly_refused(move, effect) or event.doubt
        self._has_deleted |= bool(
            effect.wrote and move.control and own_words(move.control) & (DELETING | AGREEING)
        )
        if not is_view:
            event.page_error, event.failed_request = self.line(effect.error), self.line(effect.failed_request)
        if move.action != "wait":
            event.silent_ms = _if_slow(effect.silent_ms)
        if named:
            slow = effect.slowest_request if event.silent_ms else ""
            requests = filter(None, [(effect.failed_request or "").rpartition(": ")[0], slow])
            event.spellings = [*event.spellings, *dict.fromkeys(map(self._request_name, requests))]
        if aim and move.control:
            self._note_obstacle(event, aim, move.control)
        self._state += bool(event.changed)
        self.sight = effect.sight
        event.broken_images = self._newly_broken_images(plain_page(to_page))
        has_moved = is_view or plain_page(to_page) != plain_page(event.page or "")
        await self._picture_if_troubled(event, move, has_moved)
        await self._note_pages_own_trouble(event, effect, has_moved)
        return event

    async def _note_pages_own_trouble(self, event: Event, effect: Effect, has_moved: bool) -> None:
        """Blame a page for what it did by itself, whichever link led there, and even if it sent one on."""
        here = effect.sight.address
        # What failed after a script changed the address is on the click, and on the new page too.
        is_told = effect.failed_on_load == effect.failed_request and not has_moved
        failed = None if is_told else effect.failed_on_load
        if effect.error_on_load:
            (await self._view_of(here, event)).page_error = self.line(effect.error_on_load)
        if failed:
            (await self._view_of(effect.troubled_page or here, event)).failed_request = self.line(failed)
        if silent_ms := _if_slow(effect.silent_ms_on_load):
            (await self._view_of(effect.troubled_page or here, event)).silent_ms = silent_ms
        if effect.slowest_page and (silent_ms := _if_slow(effect.silent_ms)):
            if event.action == "view":
                event.silent_ms = None
            is_here = plain_page(effect.slowest_page) == plain_page(here.partition("#")[0])
            (await self._view_of(here if is_here else effect.slowest_page, event)).silent_ms = silent_ms

    async def _view_of(self, address: str, event: Event) -> Event:
        """Return an event of this move that is a view of a page, and add one if there is none."""
        page = self.page(address)
        views = (view for view in self.events[event.seq - 1 :] if view.action == "view")
        view = next((view for view in views if plain_page(view.page or "") == plain_page(page)), None)
        if view is None:
            view = self.add("view")
            view.page = page
        await self.picture(view, None)
        return view

    def _why_rightly_refused(self, move: Move, effect: Effect) -> str | None:
        """Say why a page's error status may be the app's right answer."""
        controls = effect.sight.controls
        if effect.status in _BAD_INPUT and any(control.kind == "field" for control in controls):
            return "the form was refused, and is shown again"
        if effect.status in _NOT_ALLOWED:
            return "the visitor may not be allowed there"
        if effect.status not in _MISSING:
            return None
        if self._has_deleted or move.action in ("back", "press") or (move.control and move.control.submits):
            return "it asked for something that may have been deleted, or never made"
        if len(controls) > 3 and not _SAYS_MISSING.search(effect.sight.heading):
            return "the page doesn't say that anything is wrong"
        offers_to_make = any(own_words(control) & ADDING and not control.region for control in controls)
        return "the page offers to make what is missing" if offers_to_make else None

    def _request_name(self, request: str) -> str:
        """Spell a request as a defect's place is, such as "POST /orders/:id", so that either may be named."""
        method, _, path = request.partition(" ")
        parts = plain_page(self._redactor.address(path)).split("/")
        return f"{method} {'/'.join(':id' if is_generated(part) else part for part in parts)}"

    def _note_obstacle(self, event: Event, aim: Aim, control: Control) -> None:
        place = (plain_page(event.page or ""), control.key)
        if aim.obstacle and not event.changed:
            event.obstacle, event.changed, event.doubt = aim.obstacle, None, aim.doubt or None
            if aim.obstacle == "unreachable":
                self._out_of_reach.setdefault(place, []).append(event)
        else:
            # There was a way to it after all.
            for earlier in self._out_of_reach.pop(place, []):
                earlier.obstacle = earlier.doubt = None

    def _newly_broken_images(self, page: str) -> list[list[str]]:
        found = []
        for element, spellings in map(self.name, self.sight.broken_images):
            if (page, element) not in self._broken_images:
                self._broken_images.add((page, element))
                found.append([element, *spellings])
        return found

    async def _picture_if_troubled(self, event: Event, move: Move, has_arrived: bool) -> None:
        page = plain_page(event.to_page or event.page or "")
        self._arrivals[page] += has_arrived
        is_dead = not event.changed and move.action in ("click", "type", "select")
        is_looping = has_arrived and self._arrivals[page] == 4
        is_own = is_dead or event.page_error or event.failed_request or event.silent_ms
        if is_own or is_looping or event.broken_images or (event.http_status or 0) >= 400:
            await self.picture(event, move.control if is_own and not event.http_status else None)

    async def picture(self, event: Event, control: Control | None) -> None:
        """Take a screenshot of a step that may become evidence, once for each kind of trouble."""
        trouble = (
            event.page,
            event.element,
            event.changed,
            event.page_error,
            event.to_page,
            event.failed_request,
        )
        if trouble not in self._pictured or event.broken_images:
            self._pictured.add(trouble)
            event.screenshot = await self._window.screenshot(
                self._redactor, control, bool(event.broken_images)
            )
