"""Follows one tab's requests, navigations and errors, from the browser's own events."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import CDPSession

from reviewer.common.beacon import BEACON_PATH
from reviewer.sessions.walk.hosts import Allowed, endpoint_of

REQUEST_SECONDS = 10
PAGE_SECONDS = 30
_BODY_SECONDS = 0.5
_ENDLESS_TYPES = ("EventSource", "WebSocket", "Media", "Ping", "Prefetch", "CSPViolationReport", "Other")
_ERRAND_TYPES = ("Document", "XHR", "Fetch", "Script")
_SERVER_GONE = ("net::ERR_CONNECTION_REFUSED", "net::ERR_ADDRESS_UNREACHABLE")
# The browser withheld a permission that a person might give, or the page called off its own request.
_BROWSERS_REFUSALS = ("NotAllowedError", "AbortError")
Event = dict[str, Any]


class BrokenSession(Exception):
    """The browser, the server or the model failed, so the session says nothing about the app."""


class Login(NamedTuple):
    """The user and password in the app's URL."""

    username: str
    password: str


class Network(NamedTuple):
    """What the sessions of one run share: the hosts allowed, those refused, and requests that never end."""

    origin: str
    allowed: Allowed
    refused: set[str]
    endless: set[str]
    login: Login | None = None


class World(NamedTuple):
    """Where the walker's scripts run in one frame."""

    session: CDPSession
    context: int


class _Request(NamedTuple):
    address: str
    started: float
    frame: str
    loader: str
    # For one whose answer the page's own code awaits, such as "POST /api/orders".
    errand: str = ""
    # The page asked for it by itself, as it loaded or on a timer.
    is_of_load: bool = False
    # When it was sent, by the browser's own clock.
    sent: float = 0
    # A script had changed the address by then.
    follows_route: bool = False
    # The address that was showing then.
    page: str = ""


class Traffic:
    """`activity` grows whenever something starts that the walker must wait for."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._open: dict[str, _Request] = {}
        self._loading: set[str] = set()
        self._stirred = asyncio.Event()
        self.top_frame = ""
        self.parents: dict[str, str] = {}
        self.worlds: dict[str, World] = {}
        # A frame has moved to a process of its own, and needs a session of its own.
        self.has_stray_frames = False
        self.activity = 0
        self.closed = False
        self.unreachable = ""
        self.failure = ""
        self._address = ""
        self._server_gone = False
        self.begin()

    def listen(self, session: CDPSession) -> None:
        """Follow the frames of one process."""
        handlers: dict[str, Callable[..., None]] = {
            "Network.requestWillBeSent": self._requested,
            "Network.responseReceived": self._answered,
            "Network.loadingFinished": self._finished,
            "Network.loadingFailed": self._failed,
            "Page.frameAttached": self._attached,
            "Page.frameDetached": self._detached,
            "Page.frameRequestedNavigation": self._will_navigate,
            "Page.frameStartedLoading": self._started_loading,
            "Page.frameStoppedLoading": self._stopped_loading,
            "Page.frameNavigated": self._navigated,
            "Page.navigatedWithinDocument": self._routed,
            "Page.windowOpen": self._opened_window,
            "Page.fileChooserOpened": self.note_answer,
            "Runtime.executionContextCreated": partial(self._made_world, session),
            "Runtime.executionContextDestroyed": partial(self.lose_world, session),
            "Runtime.executionContextsCleared": partial(self.lose_world, session),
            "Runtime.bindingCalled": self._told,
            "Runtime.exceptionThrown": self._threw,
        }
        for name, handler in handlers.items():
            session.on(name, handler)

    def begin(self) -> None:
        """Forget what the last action did."""
        self._began = time.monotonic()
        self.answered = False
        self.loaded = False
        # The action is over, and the page's own timers run.
        self.is_pausing = False
        self._has_routed = False
        # The address that was showing when the page's own failed or slowest request was made.
        self.troubled_page = ""
        self.status = 0
        self.errors: list[str] = []
        self.errors_on_load: list[str] = []
        self.was_refused = False
        self.opened_window = False
        self.wrote = False
        self.failed: list[str] = []
        self.failed_on_load: list[str] = []
        self.showed_progress = False
        # The seconds from the action's first request to its last answer, by the browser's own clock.
        self.waited = 0.0
        self._first_sent = 0.0
        # The seconds and the name of the action's slowest request.
        self.slowest = (0.0, "")
        # The address of that request, if it asked for a page.
        self.slowest_page = ""
        # The seconds that the new page waited for the slowest of its own requests.
        self.waited_on_load = 0.0

    @property
    def is_waiting(self) -> bool:
        """Whether a request that this action made is still unanswered."""
        return any(request.started >= self._began for request in self._open.values())

    async def quiet(self) -> None:
        """Wait until nothing is loading. A request that outlasts the limit is not waited for again."""
        deadline = time.monotonic() + PAGE_SECONDS
        while not self.closed:
            now = time.monotonic()
            awaited = [
                r for r in self._open.values() if _without_query(r.address) not in self._network.endless
            ]
            if self._server_gone:
                raise BrokenSession("the app's server refused the connection")
            if not awaited and not self._loading:
                return
            if now >= deadline:
                raise BrokenSession(f"the page was still loading after {PAGE_SECONDS} s")
            for request in awaited:
                if now - request.started >= REQUEST_SECONDS and request.frame:
                    self._network.endless.add(_without_query(request.address))
                    self._loading.discard(request.frame)
                    if request.errand and not request.is_of_load and request.started >= self._began:
                        self.waited = REQUEST_SECONDS
            self._stirred.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(0.5):
                    await self._stirred.wait()

    def note_answer(self, _: object = None) -> None:
        """Note that the browser itself showed something, such as a dialog."""
        self.answered = True

    def note_closed(self, _: object = None) -> None:
        self.closed = True
        self._stirred.set()

    def _requested(self, event: Event) -> None:
        address = event["request"]["url"]
        host = endpoint_of(address)
        if host and not self._network.allowed.admits(address):
            self._network.refused.add(str(host))
            # Nothing hangs on the answer to a tracking pixel, a beacon or a font.
            self.was_refused |= event.get("type") not in ("Image", "Ping", "Font")
        # A worker's script ends in the worker's own log, and has no loader here.
        if not host or event.get("type") in _ENDLESS_TYPES or not event.get("loaderId"):
            return
        if urlsplit(address).path == BEACON_PATH:
            return
        is_page = event.get("type") == "Document" and event.get("frameId") == self.top_frame
        frame = "" if is_page else event.get("frameId", "")
        errand = ""
        if event.get("type") in _ERRAND_TYPES and self._network.allowed.admits(address):
            method = event["request"]["method"]
            # A page may only be asking what the server can do.
            errand = "" if method in ("HEAD", "OPTIONS") else f"{method} {urlsplit(address).path}"
            self._first_sent = self._first_sent or event["timestamp"]
            self.wrote |= method not in ("GET", "HEAD", "OPTIONS") and not self.loaded
        if "redirectResponse" in event:
            self._note_outcome(event, "")
        is_of_load = self.loaded or self.is_pausing
        self._open[event["requestId"]] = _Request(
            address,
            time.monotonic(),
            frame,
            event["loaderId"],
            errand,
            is_of_load,
            event["timestamp"],
            self._has_routed,
            self._address,
        )
        self.activity += 1

    def _answered(self, event: Event) -> None:
        if event["type"] == "Document" and (event.get("frameId") == self.top_frame):
            self.status = event["response"]["status"]
        response = event["response"]
        is_failure = response["status"] >= 400
        # A page's own status is told apart, unless it says that the server failed to take a form.
        if event["type"] == "Document" and event.get("frameId") == self.top_frame:
            request = self._open.get(event["requestId"])
            is_failure = response["status"] >= 500 and bool(request and request.errand.startswith("POST "))
        self._note_outcome(event, str(response["status"]) if is_failure else "")
        if response["mimeType"] == "text/event-stream":
            self._finished(event)
        # If the page never reads such an answer, it is never reported as finished. If the page does read
        # it, clock.js sees that, and the walker waits there.
        may_go_unread = response["status"] in (204, 205, 304) or "no-store" in str(response["headers"])
        if event["type"] == "Fetch" and may_go_unread:
            asyncio.get_running_loop().call_later(_BODY_SECONDS, self._finished, event)

    def _note_outcome(self, event: Event, failure: str) -> None:
        request = self._open.get(event["requestId"])
        if request is None or not request.errand or request.started < self._began:
            return
        is_pages_own = request.is_of_load or request.follows_route
        if is_pages_own:
            # The network's own timing, since a page that is busy with its scripts hears of an answer late.
            timing = event.get("response", {}).get("timing", {})
            if (waited := timing.get("receiveHeadersEnd", 0) / 1000) > self.waited_on_load:
                self.waited_on_load = waited
                if not self.failed_on_load:
                    self.troubled_page = request.page
        if not request.is_of_load:
            self.waited = event["timestamp"] - self._first_sent
            if (took := event["timestamp"] - request.sent) >= self.slowest[0]:
                self.slowest = (took, request.errand)
                is_page = not request.frame and request.errand.startswith("GET ")
                self.slowest_page = request.address if is_page else ""
        # Many pages ask for things that may well not be there, such as the user who isn't logged in.
        # A server also cuts off a poll that it has held for long.
        is_routine = failure.startswith("4") or (self.is_pausing and not failure.isdigit())
        if failure and is_pages_own and not is_routine:
            if not self.failed_on_load:
                self.troubled_page = request.page
            self.failed_on_load.append(f"{request.errand}: {failure}")
        if failure and not request.is_of_load:
            self.failed.append(f"{request.errand}: {failure}")

    def _told(self, event: Event) -> None:
        self.showed_progress |= event["name"] == "tellOfProgress"

    def _finished(self, event: Event) -> None:
        self._open.pop(event["requestId"], None)
        self._stirred.set()

    def _failed(self, event: Event) -> None:
        request = self._open.get(event["requestId"])
        if request and not request.frame:
            self.failure = event["errorText"]
        elif not event.get("canceled") and not event.get("blockedReason"):
            self._note_outcome(event, event["errorText"])
        if request and event["errorText"] in _SERVER_GONE:
            self._server_gone |= request.address.startswith(f"{self._network.origin}/")
        self._finished(event)

    def _attached(self, event: Event) -> None:
        self.parents[event["frameId"]] = event["parentFrameId"]

    def _detached(self, event: Event) -> None:
        if event.get("reason") == "swap":
            self.has_stray_frames = True
            self.activity += 1
        else:
            self.parents.pop(event["frameId"], None)
            self.worlds.pop(event["frameId"], None)
        self._open = {id: request for id, request in self._open.items() if request.frame != event["frameId"]}
        self._stopped_loading(event)

    def _will_navigate(self, event: Event) -> None:
        self.activity += 1
        # A link to "#" is how a script's button is often written, and following it is no answer.
        is_real = not event["url"].endswith("#") and not event["url"].startswith("javascript:")
        # A frame may be a hidden tracker. One that is shown reports its new document itself.
        if is_real and event["frameId"] == self.top_frame:
            self.answered = True

    def _started_loading(self, event: Event) -> None:
        self._loading.add(event["frameId"])
        self.activity += 1

    def _stopped_loading(self, event: Event) -> None:
        self._loading.discard(event["frameId"])
        self._stirred.set()

    def _navigated(self, event: Event) -> None:
        frame = event["frame"]
        self.activity += 1
        is_top = frame["id"] == self.top_frame
        # The requests of a document that has gone are never reported as ended.
        self._open = {
            id: request
            for id, request in self._open.items()
            if request.loader == frame["loaderId"] or not (is_top or request.frame == frame["id"])
        }
        if is_top:
            self.loaded = self.answered = True
            self._address = frame["url"] + frame.get("urlFragment", "")
            self.unreachable = frame.get("unreachableUrl", "")
            self._loading &= {frame["id"]}
            self.parents.clear()

    def _routed(self, event: Event) -> None:
        if event["frameId"] == self.top_frame:
            self._has_routed, self._address = True, event["url"]

    def _opened_window(self, _: Event) -> None:
        self.opened_window = self.answered = True

    def _made_world(self, session: CDPSession, event: Event) -> None:
        context = event["context"]
        if context["name"] == "walker":
            self.worlds[context["auxData"]["frameId"]] = World(session, context["id"])
            self.activity += 1

    def lose_world(self, session: CDPSession, event: Event | None = None) -> None:
        """Forget one world of a session, or all of them."""
        lost = (event or {}).get("executionContextId")
        self.worlds = {
            frame: world
            for frame, world in self.worlds.items()
            if world.session is not session or lost not in (None, world.context)
        }

    def _threw(self, event: Event) -> None:
        # An error that follows a refused request may well be the guard's doing.
        if self.was_refused:
            return
        details = event["exceptionDetails"]
        thrown = details.get("exception", {})
        message = str(thrown.get("description") or thrown.get("value") or details["text"])
        # A promise that is rejected with no reason is how some code stops early.
        if message.startswith(_BROWSERS_REFUSALS) or message == "Uncaught (in promise)":
            return
        # One while the next page loads is not the fault of the link that led there.
        errors = self.errors_on_load if self.loaded else self.errors
        errors.append(message.partition("\n    at ")[0].replace(self._network.origin, ""))


def _without_query(address: str) -> str:
    return urlsplit(address)._replace(query="", fragment="").geturl()
