"""What the keys do that are the same in every tab."""

from reviewer.tui.call_actions import Calling
from reviewer.tui.dialogs import record_forms
from reviewer.tui.pages import checks
from reviewer.tui.pages.page import Queue
from reviewer.tui.queueing import DISPUTES
from reviewer.tui.theme import DARK, LIGHT


class Commands(Calling):
    def press_back(self) -> None:
        self.host.tab.take_focus()

    async def press_deviation(self) -> None:
        chosen = self.host.tab.chosen() if await self.host.settle() else None
        # A verdict that merely happens to be under the cursor is offered, not assumed.
        verdicts = [subject for subject in chosen.subjects if subject.kind == "verdict"] if chosen else []
        await self.host.app.push_screen(
            record_forms.deviation(self.host, verdicts, bool(chosen and chosen.labels))
        )

    async def press_decision(self) -> None:
        chosen = self.host.tab.chosen() if await self.host.settle() else None
        ruling = (
            self.host.review.record.find(chosen.subjects[0].id)
            if chosen and chosen.subjects[0].kind == "ruling"
            else None
        )
        await self.host.app.push_screen(
            record_forms.decision(self.host, ruling if ruling and ruling.kind == "decision" else None)
        )

    async def press_export(self) -> None:
        await self.host.app.push_screen(record_forms.export(self.host))

    async def press_amend(self) -> None:
        await self.host.app.push_screen(record_forms.amend_or_freeze(self.host))

    async def press_unblind(self) -> None:
        if self.host.review.blind:
            await self.host.app.push_screen(record_forms.unblind(self.host))
        else:
            self.host.say("You are not blind. `reviewer --blind` starts a blind triage.")

    def keep_blind(self) -> None:
        """Someone who has made blind calls stays blind until they unblind on the record."""
        from reviewer.rulings.blinding import is_blinded

        review = self.host.review
        blind = self.host.asked_blind or is_blinded(review.record, review.writer.author)
        if blind != review.blind:
            self.host.reopen(blind)

    async def press_checks(self) -> None:
        host = self.host
        await host.open_page(lambda page: checks.checks_page(page, host.health))

    async def press_disputes(self) -> None:
        disputed = self.host.watcher.backlog.disputed
        await self.host.open_queue(
            Queue("verdict" if disputed["verdict"] and not disputed["finding"] else "finding", DISPUTES)
        )

    async def press_what_if(self) -> None:
        from reviewer.tui.dialogs.what_if import what_if

        await self.host.app.push_screen(what_if(self.host))

    async def press_sql(self, query: str | None = None) -> None:
        from reviewer.tui.dialogs.sql import SqlScreen

        await self.host.app.push_screen(SqlScreen(self.host, query))

    async def press_help(self) -> None:
        from reviewer.tui.dialogs.help import HelpScreen

        await self.host.app.push_screen(HelpScreen(self.host))

    def press_theme(self) -> None:
        app = self.host.app
        app.theme = (LIGHT if app.current_theme.dark else DARK).name
        self.host.state.set("theme", app.theme)

    async def press_quit(self) -> None:
        await self.host.app.run_action("quit")
