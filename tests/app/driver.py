"""Drives the app by keyboard, and reads its screen as text."""

import asyncio
import os
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key, key_to_character

from reviewer.tui.app import ReviewerApp
from reviewer.tui.state.opening import Opening
from tests.support import reviewer_json

PATIENCE_SECONDS = int(os.environ.get("REVIEWER_PATIENCE", "60"))
DEFECT = "defect_id,page,element,expects\nchip,/,#chip,dead"
RUNS = "run_id,defect_id\nclean,\nseeded,chip"


def findings(*rows):
    return "\n".join(["run_id,finding_id,type,page,element,summary", *(f"seeded,{row}" for row in rows)])


def new_app(folder, **options):
    opening = Opening(lambda job: folder)
    opening.opened.exception()
    return ReviewerApp(opening, **options)


@asynccontextmanager
async def running(folder, size=(80, 24), **options):
    async with new_app(folder, **options).run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The screen without its borders and line breaks, for finding a sentence."""
        return " ".join(self.text.translate(dict.fromkeys(map(ord, "│▌▏▁▂▃▄▅▆▇"), " ")).split())

    @property
    def cursor_line(self):
        return next(line for line in self.lines if "▌" in line)

    @property
    def is_busy(self):
        working = any(not worker.is_finished for worker in self.app.workers)
        return self.app.is_running and (working or getattr(self.app.screen, "is_saving", False))

    async def settle(self):
        """Wait until nothing is being loaded."""
        calm, deadline = 0, time.monotonic() + PATIENCE_SECONDS
        while calm < 2 and self.app.is_running:
            # A pause passes a message through every widget, so it is not spent while work goes on.
            await self.pilot.pause(0.005)
            calm += 1
            while self.is_busy:
                assert time.monotonic() < deadline, f"the app never settled:\n{self.text}"
                calm = 0
                await asyncio.sleep(0.01)

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.settle()

    def send(self, *keys):
        """All at once, as a fast typist's keys arrive."""
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, key if len(key) == 1 else key_to_character(key)))

    async def type(self, text):
        self.send(*text)
        await self.settle()

    async def until(self, is_so, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_so():
            assert time.monotonic() < deadline, f"never saw {what}:\n{self.text}"
            await asyncio.sleep(0.05)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.prose for text in texts), texts)
        await self.settle()

    async def open(self, text):
        """Go down to the line that holds the text, and open it."""
        for _ in range(60):
            if any("▌" in line and text in line for line in self.lines):
                return await self.press("enter")
            await self.press("j")
        raise AssertionError(f"no line opens {text}:\n{self.text}")

    async def filter(self, text):
        self.send("/", "ctrl+u", *text, "enter")
        await self.settle()


def calls(folder, table="findings"):
    """Each call, by run id and the finding's or defect's id."""
    key = "finding_id" if table == "findings" else "defect_id"
    rows = reviewer_json("score", "-C", folder)[table]
    return {(row["run_id"], row[key]): row["call"] for row in rows if row["call"]}
