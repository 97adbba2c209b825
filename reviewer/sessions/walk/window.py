"""One persona's browser window: its own cookies, storage and tabs. It does moves, and tells what follows."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from playwright.async_api import Browser, BrowserContext, Dialog, HttpCredentials, Page
from playwright.async_api import Error as BrowserError

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.redaction import Redactor
from reviewer.sessions.signals.elements import is_generated
from reviewer.sessions.walk import keys
from reviewer.sessions.walk.goals import Goal, Until, plain_page
from reviewer.sessions.walk.hosts import endpoint_of
from reviewer.sessions.walk.sight import TWICE, Control, Markup, Move, Sight
from reviewer.sessions.walk.tab import Aim, DocumentGone, Tab, script
from reviewer.sessions.walk.traffic import REQUEST_SECONDS, BrokenSession, Network, Traffic

_WAIT_MILLISECONDS = 5000
# These are filled through a picker that the browser draws outside the page.
_PICKED_TYPES = ("range", "date", "time", "datetime-local", "month", "week")


class Effect(NamedTuple):
    """What followed a move. `answered` is None if it can't be told."""

    sight: Sight
    answered: bool | None = True
    took_value: bool = True
    error: str | None = None
    status: int | None = None
    # What this control did the last time is still on the page.
    result_shows: bool = False
    jumped_to_top: bool = False
    # For how long there was no sign of progress.
    silent_ms: float = 0
    slowest_request: str = ""
    # Its address, if it asked for a page.
    slowest_page: str = ""
    failed_request: str | None = None
    # An error and a request that are the page's own doing, and not the move's.
    error_on_load: str | None = None
    failed_on_load: str | None = None
    silent_ms_on_load: float = 0
    # Where that request was made, for a script may have gone on to another page since.
    troubled_page: str = ""
    # It sent the server something to keep.
    wrote: bool = False


class Window:
    def __init__(self, context: BrowserContext, network: Network, goal: Goal, with_text: bool) -> None:
        self._context = context
        self._network = network
        self._tabs: list[Tab] = []
        self._new_pages: asyncio.Queue[Page] = asyncio.Queue()
        self._order = {"avoid": _avoidance(goal.avoid), "text": with_text}
        self._goal = goal
        self._actions = 1
        # What each control last did, so that it isn't called dead while that still shows.
        self._results: dict[tuple[str, ...], Any] = {}
        self._pressed: tuple[str, ...] = ()
        self._address = ""
        self.answer_prompt: Callable[[str], str | None] = lambda question: None
        self.agrees_to: Callable[[str], bool] = lambda question: True
        self.untils: Sequence[Until] = [step.until for step in goal.steps]

    @classmethod
    async def open(
        cls, browser: Browser, network: Network, goal: Goal, seed: str, with_text: bool
    ) -> "Window":
        context = await browser.new_context(
            viewport={"width": goal.viewport[0], "height": goal.viewport[1]},
            locale="en-US",
            timezone_id="UTC",
            reduced_motion="reduce",
            accept_downloads=False,
            # A person's browser lets a page copy text. A headless one has a clipboard of its own.
            permissions=["clipboard-write"],
            http_credentials=_credentials(network),
            # A server on this machine usually signs its own certificate.
            ignore_https_errors=network.allowed.is_loopback(),
        )
        window = cls(context, network, goal, with_text)
        await context.add_init_script(f"((seed) => {{ {script('clock')} }})({json.dumps(seed)})")
        context.on("dialog", window._accept)
        window._tabs.append(await Tab.attach(await context.new_page(), network))
        context.on("page", window._new_pages.put_nowait)
        return window

    async def close(self) -> None:
        with suppress(BrowserError):
            await self._context.close()

    @property
    def _tab(self) -> Tab:
        return self._tabs[-1]

    async def _accept(self, dialog: Dialog) -> None:
        self._tab.traffic.note_answer()
        with suppress(BrowserError):
            if not self.agrees_to(dialog.message):
                await dialog.dismiss()
                return
            known = self.answer_prompt(dialog.message) if dialog.type == "prompt" else None
            await dialog.accept(known or dialog.default_value or "Test 1")

    async def visit(self, address: str) -> Effect:
        """Load the first page."""
        selectors = [
            *_avoidance(self._goal.avoid)["selectors"],
            *(u.selector for u in self.untils if u.selector),
        ]
        if selectors:
            for selector in await self._tab.call(self._tab.traffic.top_frame, "invalidSelectors", selectors):
                raise ReviewerError(f"{quoted(selector)} is not a CSS selector.")
        await self._tab.send("Page.navigate", url=address)
        return await self._effect(None)

    async def aim(self, control: Control) -> Aim | None:
        """Bring a control into view, and find a point on it. None if a person couldn't."""
        try:
            return await self._tab.aim(control.frame, control.number)
        except DocumentGone:
            return None

    async def do(self, move: Move, target: Aim | None) -> Effect:
        """Do a move whose control, if it has one, was just aimed at."""
        tab = self._tab
        self._actions += 1
        own_id = target.markup.attributes.get("id", "") if target else ""
        self._pressed = (self._address, move.key, "" if is_generated(own_id) else own_id)
        earlier = self._results.get(self._pressed)
        with suppress(DocumentGone):
            if target and move.action not in ("hover", "press"):
                await tab.move_mouse(target.point)
            await tab.call_in_all("begin", self._actions, earlier, bool(target and target.scrolled))
            tab.traffic.begin()
            await self._act(move, target)
        return await self._effect(move)

    async def _act(self, move: Move, target: Aim | None) -> None:
        tab, control = self._tab, move.control
        if move.action == "back":
            if not await tab.go_back() and len(self._tabs) > 1:
                await tab.page.close()
        elif move.action == "view":
            await tab.send("Page.navigate", url=move.text)
        elif move.action == "scroll":
            await tab.call(tab.traffic.top_frame, "scrollDown")
        elif move.action == "press" and not control:
            await tab.move_mouse([0, 0])
            await tab.send_keys(keys.press(move.text))
        if not control or not target:
            return
        if move.action == "hover":
            await tab.move_mouse(target.point)
        elif move.action == "click" or (
            target.obstacle and (move.action == "select" or control.type in _PICKED_TYPES)
        ):
            await tab.click(target.point)
            if move.text == TWICE:
                await tab.click(target.point, 2)
        elif move.action == "select":
            await tab.call(control.frame, "choose", control.options.index(move.text))
        elif move.action == "type" and control.type in _PICKED_TYPES and not control.read_only:
            await tab.call(control.frame, "choose", move.text)
        elif move.action == "type":
            # A click may end the editing of a field that has the cursor already.
            if target.obstacle or not control.focused:
                await tab.click(target.point)
            clearing = keys.SELECT_ALL if control.value else []
            is_multiline = control.type == "textarea" or target.markup.tag != "input"
            # Keys that went to a button could press it.
            if await tab.call(control.frame, "takesKeys"):
                await tab.send_keys([*clearing, *keys.type_text(move.text, is_multiline)])
        else:
            if not await tab.call(control.frame, "hasFocus"):
                await tab.click(target.point)
            await tab.send_keys(keys.press(move.text))

    async def _effect(self, move: Move | None) -> Effect:
        tab = self._tab
        traffic = tab.traffic
        order = self._order | {
            "untils": [until._asdict() for until in self.untils],
            "doubt": move is not None and move.action == "click",
            "pause": _WAIT_MILLISECONDS if move and move.action == "wait" else None,
        }
        try:
            answers = await tab.until_still("settle", order)
            effects = [answer["effect"] for answer in answers.values()]
            answered: bool | None = traffic.answered or any(effect["answered"] for effect in effects)
            error = next(iter(traffic.errors), None)
            requests = _of_requests(traffic, effects)
            late = False
            is_unsure = traffic.is_waiting or traffic.was_refused or any(e.get("unfinished") for e in effects)
            own = answers.get(move.control.frame, {}).get("effect", {}) if move and move.control else {}
            if not all(answer["sight"] for answer in answers.values()):
                traffic.is_pausing = True
                answers = await tab.until_still("pause", order)
                later = _of_requests(traffic, effects)
                requests |= {name: later[name] for name in ("failed_on_load", "troubled_page")}
                late = any(answer["late"] for answer in answers.values())
        except DocumentGone:
            return Effect(await self._leave_tab())
        if own.get("answered") and "gained" in own:
            self._results[self._pressed] = {"gained": own["gained"], "lost": own["lost"]}
        if not answered and (is_unsure or late):
            answered = None
        sight = self._sight(answers)
        status = (sight.status or None) if traffic.loaded else None
        seen = {name: own[name] for name in ("took_value", "result_shows", "jumped_to_top") if name in own}
        effect = Effect(sight, answered, error=error, status=status, **seen, **requests)
        self._address = plain_page(sight.address)
        if traffic.unreachable and (status or 0) < 400:
            return effect._replace(sight=await self._leave_dead_end(move), status=None)
        if (traffic.opened_window or not self._new_pages.empty()) and await self._enter_new_tab():
            opened = await self._effect(None)
            return opened._replace(error=error)
        return effect

    async def _enter_new_tab(self) -> bool:
        """Follow a tab that has just opened, and tell whether it had a page to show."""
        self._tab.traffic.opened_window = False
        try:
            page = await asyncio.wait_for(self._new_pages.get(), REQUEST_SECONDS)
            # A tab that turns out to be a download has no address, and never loads.
            if page.url not in ("", ":"):
                await page.wait_for_load_state()
            if not endpoint_of(page.url) and not page.url.startswith(("about:", "blob:")):
                await page.close()
                return False
            self._tabs.append(await Tab.attach(page, self._network))
        except (TimeoutError, BrowserError, DocumentGone):
            return False
        self._tab.traffic.loaded = True
        return True

    async def _leave_tab(self) -> Sight:
        """Return to the tab before one that has closed."""
        if len(self._tabs) == 1:
            raise BrokenSession("the browser's tab closed or crashed")
        self._tabs.pop()
        self._tab.traffic.begin()
        return (await self._effect(None)).sight

    async def _leave_dead_end(self, move: Move | None) -> Sight:
        """Come back from the browser's own error page, which a refused host or a stale form gives."""
        traffic = self._tab.traffic
        host = endpoint_of(traffic.unreachable)
        is_ours = (
            self._network.allowed.admits(traffic.unreachable) and traffic.failure != "net::ERR_CACHE_MISS"
        )
        failure = traffic.failure or "no answer"
        traffic.begin()
        if is_ours:
            raise BrokenSession(f"a page could not be loaded ({failure})")
        if not await self._tab.go_back():
            if len(self._tabs) == 1:
                raise BrokenSession(f"the first page leads to {host}, which needs --allow-host")
            await self._tab.page.close()
        return (await self._effect(move and Move("back"))).sight

    def _sight(self, answers: dict[str, Any]) -> Sight:
        sights = {frame: answer["sight"] for frame, answer in answers.items()}
        top = next(iter(sights.values()))
        controls = []
        twins: Counter[str] = Counter()
        for place, (frame, sight) in enumerate(sights.items()):
            for described in sight["controls"]:
                control = Control(**described, frame=frame)
                is_local = not control.address or control.address.startswith(("blob:", "data:"))
                if not is_local and not self._network.allowed.admits(control.address):
                    continue
                label = control.name or control.tip or control.icon
                name = re.sub(r"\d+", "", f"{control.kind} {label} {control.row[:30]}")
                twins[name] += 1
                group = control.group and control.group + 10_000 * place
                controls.append(control._replace(key=f"{name} {twins[name]}", group=group))
        held = [
            all(any(sight["held"][step][part] for sight in sights.values()) for part in (0, 1))
            for step in range(len(self.untils))
        ]
        traffic = self._tab.traffic
        return Sight(
            traffic.unreachable or top["address"],
            () if traffic.unreachable else _with_families(controls),
            held,
            top["title"],
            " ".join(sight["text"] for sight in sights.values()),
            sum(sight["look"] for sight in sights.values()),
            traffic.status if traffic.unreachable else top["status"],
            top["can_go_back"] or len(self._tabs) > 1 or bool(traffic.unreachable),
            top["can_scroll"],
            top["heading"],
            any(sight["shows_error"] for sight in sights.values()),
            # The guard itself keeps the pictures of other hosts from loading.
            [
                Markup(**image["markup"])
                for sight in sights.values()
                for image in sight["broken_images"]
                if not endpoint_of(image["address"]) or self._network.allowed.admits(image["address"])
            ],
        )

    async def screenshot(self, redactor: Redactor, control: Control | None, of_images: bool) -> bytes | None:
        """Take a masked picture, or none if the page can't be masked."""
        with suppress(DocumentGone, BrokenSession):
            outlines = dict.fromkeys(self._tab.traffic.worlds if of_images else (), "images")
            return await self._tab.screenshot(redactor, {control.frame: "control"} if control else outlines)
        return None


def _of_requests(traffic: Traffic, effects: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Give the parts of an effect that are about the action's requests, and the wait for its answer."""
    silences = [effect["silent_ms"] for effect in effects if effect.get("silent_ms")]
    waited = 0 if traffic.showed_progress else traffic.waited * 1000
    return {
        "silent_ms": max(waited, min(silences, default=0)),
        "slowest_request": traffic.slowest[1],
        "slowest_page": traffic.slowest_page,
        # The gravest comes first, and the order of arrival never decides.
        "failed_request": min(traffic.failed, key=lambda text: (": 4" in text, text), default=None),
        "error_on_load": next(iter(traffic.errors_on_load), None),
        "failed_on_load": min(traffic.failed_on_load, default=None),
        "silent_ms_on_load": traffic.waited_on_load * 1000 * any(effect.get("stalled") for effect in effects),
        "troubled_page": traffic.troubled_page,
        "wrote": traffic.wrote,
    }


def _with_families(controls: Sequence[Control]) -> list[Control]:
    """Mark the controls of each list of like rows, which a person takes as one choice."""
    names = [
        re.sub(r"\d+", "", control.name) + (control.icon if control.ambiguous else "") for control in controls
    ]
    shapes = Counter(control.shape for control in controls)
    namesakes = Counter((control.shape, name) for control, name in zip(controls, names, strict=True))
    marked = []
    for control, name in zip(controls, names, strict=True):
        family = ""
        longest_menu = 25 if control.region else 8
        if namesakes[control.shape, name] > 1:
            family = f"{control.shape} {name}"
        elif shapes[control.shape] > longest_menu or (
            shapes[control.shape] > 2 and control.row and not control.region
        ):
            family = str(control.shape)
        if control.kind not in ("field", "select"):
            is_in_rows = control.ambiguous and namesakes[control.shape, name] > 1
            control = control._replace(family=family, is_in_rows=is_in_rows)
        marked.append(control)
    return marked


def _credentials(network: Network) -> HttpCredentials | None:
    """Give the URL's user and password to its own origin, and to no other."""
    if network.login is None:
        return None
    return {"username": network.login.username, "password": network.login.password, "origin": network.origin}


def _avoidance(avoid: Sequence[str]) -> dict[str, list[str]]:
    """Sort what is to be avoided into CSS selectors and labels. An element's name in a study will do too."""
    selectors, labels = [], []
    for entry in avoid:
        named = re.fullmatch(r"""role=\w+\[name=["']?(.*?)["']?\]|text=(.*)""", entry)
        if named:
            labels.append(named[1] or named[2])
        elif re.match(r"[\w-]*(?:[#.][A-Za-z_-]|\[| > )", entry):
            selectors.append(entry)
        else:
            labels.append(entry)
    return {"selectors": selectors, "labels": labels}
