"""What the keys do that are the same in every tab of the main screen."""

import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.rulings.subjects import Subject
from reviewer.store.store import Row
from reviewer.study import locating
from reviewer.tui.dialogs import record_forms
from reviewer.tui.frame import Frame
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.links import DISPUTES, Queue, Screenshot, ToFile
from reviewer.tui.sighted_calls import SightedCalling
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import Chosen


class Commands:
    """The handlers of those keys. `target` is the folder or web address of what was scanned, if known."""

    def __init__(self, screen: Frame[Review], target: str | None) -> None:
        self._screen, self._target = screen, target
        self._calling = SightedCalling(screen)

    def handlers(self) -> Handlers:
        """Return what is done for each action."""
        screen = self._screen
        return self._calling.handlers() | {
            Action.DEVIATION: self._deviation,
            Action.DECISION: self._decision,
            Action.EXPORT: lambda: screen.show_dialog(record_forms.export(screen)),
            Action.AMEND: lambda: screen.show_dialog(record_forms.amend_or_freeze(screen)),
            Action.CHECKS: lambda: screen.open(screen.health),
            Action.DISPUTES: self._disputes,
            Action.WHAT_IF: self._what_if,
            Action.SQL: self.ask_in_sql,
            Action.OPEN_OUTSIDE: self._open_outside,
            Action.PICTURE: screen.tab.open_picture,
            Action.COPY: self._copy_selector,
        }

    async def _chosen(self) -> Chosen:
        chosen = self._screen.tab.chosen() if await self._screen.settle() else None
        return chosen or Chosen([])

    async def _deviation(self) -> None:
        screen, chosen = self._screen, await self._chosen()
        for assertion in screen.health.failed_assertions:
            if Subject("assertion", "", assertion.id) in chosen.subjects:
                await screen.show_dialog(record_forms.override(screen, assertion))
                return
        # A verdict that merely happens to be under the cursor is offered, not assumed.
        verdicts = [subject for subject in chosen.subjects if subject.kind == "verdict"]
        await screen.show_dialog(record_forms.deviation(screen, verdicts, bool(chosen.labels)))

    async def _decision(self) -> None:
        screen, chosen = self._screen, await self._chosen()
        rulings = [screen.review.record.find(each.id) for each in chosen.subjects if each.kind == "ruling"]
        earlier = next((ruling for ruling in rulings if ruling.kind == "decision"), None)
        await screen.show_dialog(record_forms.decision(screen, earlier))

    def _disputes(self) -> None:
        disputed = self._screen.watcher.backlog.disputed
        are_all_verdicts = disputed["verdict"] and not disputed["finding"]
        self._screen.open(Queue("verdict" if are_all_verdicts else "finding", DISPUTES))

    async def _what_if(self) -> None:
        from reviewer.tui.dialogs.what_if import what_if

        await self._screen.show_dialog(what_if(self._screen))

    async def ask_in_sql(self, query: str | None = None) -> None:
        """Open the SQL dialog, and run the query if one is given."""
        from reviewer.tui.dialogs.sql import SqlScreen

        await self._screen.show_dialog(SqlScreen(self._screen, query))

    async def _place_at_cursor(self) -> tuple[Subject, Row]:
        """Return the chosen finding or verdict, with its `page`, `element` and `line` as written."""
        subjects, store = (await self._chosen()).subjects, self._screen.review.store
        for subject in subjects[:1]:
            rows = []
            if subject.kind == "finding":
                rows = store.query("app/finding_address", run_id=subject.scope, finding_id=subject.id)
            elif subject.kind == "verdict":
                rows = store.query("app/defect_address", defect_id=subject.id)
            if rows:
                return subject, rows[0]
        raise ReviewerError("Move to one finding or verdict first.")

    async def _copy_selector(self) -> None:
        _, place = await self._place_at_cursor()
        self._screen.copy(place["element"] or place["page"])

    async def _open_outside(self) -> None:
        from reviewer.common.git import Repository

        review = self._screen.review
        subject, place = await self._place_at_cursor()
        if not place["page"]:
            raise ReviewerError("This names no page or file.")
        run = review.store.run(subject.scope)
        target = self._target or (run["target"] if run else None)
        folders = [review.folder]
        if self._target:
            folders.insert(0, Path(self._target))
        elif repository := Repository.find(review.folder):
            # A study that is kept in a repository's subfolder is most often kept with its target.
            folders.append(repository.root)
        found = locating.locate(place["page"], target, folders)
        if isinstance(found, str):
            self._browse(found)
        elif locating.is_for_browser(found, review.folder, self._target):
            self._browse(found.as_uri())
        else:
            self._screen.open(ToFile(found, place["line"]))

    def open_screenshot(self, screenshot: Screenshot) -> None:
        """Show a step's screenshot in the browser."""
        self._browse(locating.screenshot_file(self._screen.review.folder, screenshot.path).as_uri())

    def _browse(self, address: str) -> None:
        if show_in_browser(self._screen.app, address):
            self._screen.say(f"Opened {one_line(address)}")
        else:
            self._screen.app.copy_to_clipboard(address)
            self._screen.say(f"No browser opened, so it is copied: {one_line(address)}", "yellow")


def show_in_browser(app: App[Any], address: str) -> bool:
    """Open an address, and say whether there was a browser to open it."""
    try:
        browser = webbrowser.get()
    except webbrowser.Error:
        return False
    if type(browser) in (webbrowser.GenericBrowser, webbrowser.Elinks):
        # It may run in this very terminal, as lynx does.
        with suppress(SuspendNotSupported), app.suspend():
            return browser.open(address)
    return browser.open(address)
