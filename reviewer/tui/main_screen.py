"""The screen of a reviewer who may see the whole study."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message

from reviewer.common.errors import ReviewerError
from reviewer.common.text import printable
from reviewer.followup.changes.paths import has_follow_up
from reviewer.tui.frame import Frame
from reviewer.tui.header import ROOMY, freeze_state
from reviewer.tui.keys import TABS, Action, Handlers, TabName
from reviewer.tui.pages.links import DISPUTES, Address, Destination, Queue, Screenshot, Task
from reviewer.tui.state.open_study import Review
from reviewer.tui.state.opening import Opening
from reviewer.tui.state.view_state import ViewState
from reviewer.tui.state.watcher import News
from reviewer.tui.tabs.tab import Tab
from reviewer.tui.tasks import TaskLine

if TYPE_CHECKING:
    from reviewer.tui.commands import Commands
    from reviewer.tui.dialogs.form import Form
    from reviewer.tui.tabs.drill import DrillTab


class MainScreen(Frame[Review]):
    """All the tabs, and the drill-down over them. `target` is the folder or address of what was scanned."""

    @dataclass
    class OpenStudy(Message):
        """Another study is to take the place of this one."""

        opening: Opening

    def __init__(self, review: Review, state: ViewState, greeting: str, target: str | None = None) -> None:
        super().__init__(review, state, greeting)
        self._target = target
        size = review.first_look.size
        # With nothing planted there are no verdicts to look over, but there are findings to triage.
        first = "triage" if size.findings and not size.defects else "overview"
        wanted = state.get("tab", first)
        self.tab_name = next((name for name in self.tab_names if name == wanted), "overview")
        self.tab = self._make_tab(self.tab_name)
        self._tabs = {self.tab_name: self.tab}
        self._drill: DrillTab | None = None
        self.task_line = TaskLine(self)
        # What each task's form last held, so that a mistake needn't be typed again.
        self._task_forms: dict[str, Form[Review]] = {}

    def compose(self) -> ComposeResult:
        *above, status, hints = super().compose()
        yield from (*above, self.task_line, status, hints)

    @property
    def tab_names(self) -> Sequence[TabName]:
        return TABS if has_follow_up(self.review.folder) else TABS[:-1]

    @cached_property
    def commands(self) -> "Commands":
        """What the keys do in every tab. It is imported at the first key."""
        from reviewer.tui.commands import Commands

        return Commands(self, self._target)

    def state_of_study(self) -> list[Text]:
        return freeze_state(self.health, self.watcher.backlog, self.app.size.width >= ROOMY)

    def handlers(self) -> Handlers:
        return super().handlers() | self.commands.handlers() | {Action.STOP: self.task_line.stop}

    def why_unanswered(self, action: Action) -> str:
        if action is Action.UNBLIND:
            return "You are not blind. `reviewer --blind` starts a blind triage."
        places = " or ".join("an opened page" if name == "drill" else name.title() for name in action.tabs)
        return f"{action.key} works in {places}: {action.does.lower()}."

    def take_news(self, news: News) -> None:
        if news.must_be_blind:
            self.post_message(self.Reopen(blind=True))
            return
        super().take_news(news)
        if news.new_fault:
            self.say(
                f"A check failed; ! shows it. {printable(news.new_fault, 300).splitlines()[0]}", "bold red"
            )

    def remember(self) -> None:
        self.state.set("tab", self.tab_name)
        super().remember()

    async def action_tab(self, name: TabName) -> None:
        if name in self.tab_names:
            await self._show_tab(name)
        else:
            self.say("This study has no ledger and nothing to audit. `reviewer change` starts a ledger.")

    async def _show_tab(self, name: TabName) -> None:
        self.tab_name = name
        if name not in self._tabs:
            self._tabs[name] = self._make_tab(name)
        await self._bring_forward(self._tabs[name])

    def _make_tab(self, name: TabName) -> Tab[Review]:
        """Import a tab only when it is first shown, which keeps the start quick."""
        tab: Tab[Review] = getattr(import_module(f"reviewer.tui.tabs.{name}"), f"{name.title()}Tab")(self)
        return tab

    async def _bring_forward(self, tab: Tab[Review]) -> None:
        self.status.end_filter()
        if not tab.is_attached:
            await self.body.mount(tab)
        self.tab = tab
        for each in self.body.children:
            each.display = each is tab
        tab.take_focus()
        self.catch_up()

    def open(self, destination: Destination) -> None:
        self.app.call_next(self._open, destination)

    async def _open(self, destination: Destination) -> None:
        try:
            if isinstance(destination, Queue):
                await self._open_queue(destination)
            elif isinstance(destination, Screenshot):
                self.commands.open_screenshot(destination)
            elif isinstance(destination, Task):
                await self._open_task(destination.name)
            else:
                await self._open_page(destination)
        except ReviewerError as error:
            self.show_error(error)
        self.show_hints()

    async def _open_task(self, name: str) -> None:
        from reviewer.tui.dialogs.task_forms import open_form, task_form

        self.task_line.refuse_if_busy()
        if name == "report":
            self.task_line.start(["report", "--html", "-C", str(self.review.folder)])
        elif name == "open":
            await self.show_dialog(open_form(self, lambda opened: self.post_message(self.OpenStudy(opened))))
        else:
            typed = self._task_forms[name].values if name in self._task_forms else {}
            self._task_forms[name] = task_form(self, name, self.task_line.start, typed)
            await self.show_dialog(self._task_forms[name])

    async def _open_queue(self, queue: Queue) -> None:
        from reviewer.tui.tabs.triage import TriageTab

        await self._show_tab("triage")
        assert isinstance(self.tab, TriageTab)
        self.tab.show(queue._replace(grouped=self.tab.queue.grouped and queue.filter != DISPUTES))

    async def _open_page(self, address: Address) -> None:
        from reviewer.tui.tabs.drill import DrillTab

        self._drill = self._drill or DrillTab(self)
        from_top = self.tab is not self._drill
        await self._bring_forward(self._drill)
        self._drill.push(address, from_top)

    async def action_back(self) -> None:
        if self._drill is None or self.tab is not self._drill:
            await super().action_back()
        elif not self._drill.pop():
            await self._show_tab(self.tab_name)
