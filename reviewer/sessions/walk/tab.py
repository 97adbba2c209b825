"""Drives one browser tab and its frames, through Playwright's CDP session.

The walker's scripts run in a world of their own, where the page can't see or break them.
"""

import asyncio
import base64
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from typing import Any, NamedTuple

from playwright.async_api import CDPSession, Frame, Page
from playwright.async_api import Error as BrowserError

from reviewer.redaction import Redactor
from reviewer.sessions.event import Obstacle
from reviewer.sessions.walk.keys import KeyEvent
from reviewer.sessions.walk.sight import Markup
from reviewer.sessions.walk.traffic import REQUEST_SECONDS, BrokenSession, Network, Traffic, World

Point = list[float]
_MOST_TURNS = 400
_WORLD = ("seeing", "controls", "layout", "reaching", "obstacles", "masking", "settling")
_GONE = (
    "context",
    "navigated",
    "Frame with the given",
    "No node",
    "does not belong",
    "Could not find object",
)


class DocumentGone(Exception):
    """The document was replaced while a script ran in it. Look again, and never repeat the action."""


class Aim(NamedTuple):
    """A control that is about to be used, and the point to press. `doubt` is about its obstacle."""

    markup: Markup
    point: Point
    scrolled: bool
    form_shows_error: bool
    obstacle: Obstacle | None = None
    doubt: str = ""


@cache
def script(*names: str) -> str:
    """Join some of the files in scripts/."""
    folder = files("reviewer.sessions.walk") / "scripts"
    return "\n".join((folder / f"{name}.js").read_text("utf-8") for name in names)


def _world_script() -> str:
    return f"(() => {{ {script(*(f'world/{name}' for name in _WORLD))} }})()"


class Tab:
    def __init__(self, page: Page, session: CDPSession, network: Network) -> None:
        self.page = page
        self._session = session
        self.traffic = Traffic(network)
        self._followed: dict[Frame, CDPSession] = {}
        page.on("close", self.traffic.note_closed)
        page.on("crash", self.traffic.note_closed)
        page.on("download", self.traffic.note_answer)

    @classmethod
    async def attach(cls, page: Page, network: Network) -> "Tab":
        """Start to follow a page, which may already have a document."""
        tab = cls(page, await page.context.new_cdp_session(page), network)
        tab.traffic.top_frame = await tab._follow(tab._session)
        tab.traffic.has_stray_frames = len(page.frames) > 1
        return tab

    async def _follow(self, session: CDPSession) -> str:
        """Put the walker's scripts into the frames of one process, and return the id of the outermost."""
        self.traffic.listen(session)
        send = partial(self._send_to, session)
        source = _world_script()
        answers = await asyncio.gather(
            send("Page.getFrameTree"),
            send("Page.enable"),
            send("Runtime.enable"),
            send("Runtime.addBinding", name="tellOfProgress", executionContextName="walker"),
            send("Network.enable", maxTotalBufferSize=0, maxResourceBufferSize=0),
            send("Page.setInterceptFileChooserDialog", enabled=True),
            send(
                "Page.addScriptToEvaluateOnNewDocument",
                source=source,
                worldName="walker",
                runImmediately=True,
            ),
        )
        branches = [answers[0]["frameTree"]]
        for branch in branches:
            if parent := branch["frame"].get("parentId"):
                self.traffic.parents[branch["frame"]["id"]] = parent
            branches += branch.get("childFrames", [])
        return str(branches[0]["frame"]["id"])

    async def _follow_stray_frames(self) -> None:
        """Follow the frames of other sites, which the browser keeps in processes of their own."""
        self.traffic.has_stray_frames = False
        live = {world.session for world in self.traffic.worlds.values()}
        for frame in self.page.frames:
            if frame.parent_frame and self._followed.get(frame) not in live:
                # Playwright refuses a frame that shares its parent's process.
                with suppress(BrowserError, DocumentGone, TimeoutError):
                    async with asyncio.timeout(REQUEST_SECONDS):
                        self._followed[frame] = await self.page.context.new_cdp_session(frame)
                        await self._follow(self._followed[frame])
                        await frame.wait_for_load_state()

    async def send(self, method: str, **parameters: Any) -> dict[str, Any]:
        return await self._send_to(self._session, method, **parameters)

    async def _send_to(self, session: CDPSession, method: str, **parameters: Any) -> dict[str, Any]:
        try:
            return await session.send(method, parameters)
        except BrowserError as error:
            is_closed = "has been closed" in error.message
            if is_closed and session is self._session:
                self.traffic.note_closed()
            elif is_closed:
                self.traffic.lose_world(session)
            if is_closed or self.traffic.closed or any(sign in error.message for sign in _GONE):
                raise DocumentGone from error
            raise

    def _world(self, frame: str) -> World:
        if frame not in self.traffic.worlds:
            raise DocumentGone
        return self.traffic.worlds[frame]

    async def call(self, frame: str, function: str, *arguments: object, on: str = "") -> Any:
        """Call one of the walker's functions in a frame. `on` is an element, passed as the first argument."""
        world = self._world(frame)
        first = "this, " if on else ""
        body = f"return JSON.stringify(await walker.{function}({first}...{json.dumps(arguments)}) ?? null)"
        place = {"objectId": on} if on else {"executionContextId": world.context}
        answer = await self._send_to(
            world.session,
            "Runtime.callFunctionOn",
            functionDeclaration=f"async function () {{ {body} }}",
            awaitPromise=True,
            **place,
        )
        if "exceptionDetails" in answer:
            problem = answer["result"].get("description", "").partition("\n")[0]
            # A frame that was followed in the middle of loading may have the world without the scripts.
            if "walker is not defined" in problem:
                await self._send_to(
                    world.session, "Runtime.evaluate", expression=_world_script(), contextId=world.context
                )
                raise DocumentGone
            raise BrokenSession(f"the walker could not read the page ({problem})")
        # Only half of a character is ever escaped like this, as when a long label is cut.
        return json.loads(re.sub(r"\\ud[89a-f][0-9a-f]{2}", r"\\ufffd", answer["result"]["value"]))

    async def _call_on_owner(self, frame: str, function: str, *arguments: object) -> Any:
        """Call a function on the element that holds a frame, in the document around it."""
        parent = self.traffic.parents.get(frame, "")
        session, context = self._world(parent)
        owner = await self._send_to(session, "DOM.getFrameOwner", frameId=frame)
        node = await self._send_to(
            session, "DOM.resolveNode", backendNodeId=owner["backendNodeId"], executionContextId=context
        )
        return await self.call(parent, function, *arguments, on=node["object"]["objectId"])

    async def frames(self) -> list[str]:
        """List the frames that are shown, the top one first."""
        shown = [self.traffic.top_frame]
        for frame, parent in list(self.traffic.parents.items()):
            if (
                parent in shown
                and frame in self.traffic.worlds
                and await self._call_on_owner(frame, "showsFrame")
            ):
                shown.append(frame)
        return shown

    async def call_in_all(self, function: str, *arguments: object) -> None:
        """Call a function in every frame, shown or not."""
        await asyncio.gather(*(self.call(frame, function, *arguments) for frame in list(self.traffic.worlds)))

    async def until_still(self, function: str, order: object) -> dict[str, Any]:
        """Call `settle` or `pause` until all frames answer with nothing loading. Return the shown ones'."""
        answered_before = False
        for _ in range(_MOST_TURNS):
            await self.traffic.quiet()
            if self.traffic.closed:
                raise DocumentGone
            if self.traffic.has_stray_frames:
                await self._follow_stray_frames()
                continue
            activity = self.traffic.activity
            frames = list({self.traffic.top_frame: 0, **self.traffic.worlds})
            try:
                answers = await asyncio.gather(*(self.call(frame, function, order) for frame in frames))
                shown = await self.frames() if all(answers) else []
            except DocumentGone:
                await asyncio.sleep(0.005)
                continue
            is_still = bool(shown) and activity == self.traffic.activity
            # One frame may have sent another a message after that one had answered.
            if is_still and (len(frames) == 1 or answered_before):
                return {frame: answers[frames.index(frame)] for frame in shown}
            answered_before = is_still
        raise BrokenSession("the page never came to rest")

    async def aim(self, frame: str, number: int) -> Aim | None:
        """Bring a control into view, and describe it with a point in the tab. None if it can't be reached."""
        target: dict[str, Any] | None = await self.call(frame, "aim", number)
        while target and frame != self.traffic.top_frame and target.get("obstacle") != "unreachable":
            target["point"] = await self._call_on_owner(frame, "throughFrame", target["point"])
            if target["point"] is None:
                return None
            frame = self.traffic.parents.get(frame, "")
        return Aim(Markup(**target.pop("markup")), **target) if target else None

    async def move_mouse(self, point: Point) -> None:
        await self.send("Input.dispatchMouseEvent", type="mouseMoved", x=point[0], y=point[1])

    async def click(self, point: Point, nth: int = 1) -> None:
        event = {"x": point[0], "y": point[1], "button": "left", "clickCount": nth}
        await asyncio.gather(
            self.send("Input.dispatchMouseEvent", type="mousePressed", buttons=1, **event),
            self.send("Input.dispatchMouseEvent", type="mouseReleased", buttons=0, **event),
        )

    async def send_keys(self, events: Iterable[KeyEvent]) -> None:
        await asyncio.gather(*(self.send("Input.dispatchKeyEvent", **event) for event in events))

    async def go_back(self) -> bool:
        """Go to the page before this one, and tell whether there was one."""
        history = await self.send("Page.getNavigationHistory")
        earlier = history["entries"][: history["currentIndex"]]
        if not earlier or earlier[-1]["url"] == "about:blank":
            return False
        await self.send("Page.navigateToHistoryEntry", entryId=earlier[-1]["id"])
        return True

    async def screenshot(self, redactor: Redactor, outlines: Mapping[str, str]) -> bytes:
        """Take a picture with secrets painted over, and in some frames `control` or `images` outlined."""
        for frame in await self.frames():
            texts = await self.call(frame, "shownTexts")
            telling = [place for place, text in enumerate(texts) if redactor.text(text) != text]
            await self.call(frame, "mark", telling, outlines.get(frame, ""))
        picture = await self.send("Page.captureScreenshot", format="png")
        await self.call_in_all("unmark")
        return base64.b64decode(picture["data"])
