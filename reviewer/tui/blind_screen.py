"""The screen of a blind reviewer. It holds a BlindReview, so nothing on it can reach the arm."""

from collections.abc import Sequence

from rich.text import Text

from reviewer.tui.call_actions import Calling
from reviewer.tui.dialogs.form import Field, Form
from reviewer.tui.dialogs.record_forms import export_form
from reviewer.tui.frame import Frame
from reviewer.tui.keys import Action, Handlers, TabName
from reviewer.tui.pages.links import Destination
from reviewer.tui.state.blind_review import BlindReview
from reviewer.tui.state.view_state import ViewState
from reviewer.tui.state.watcher import News
from reviewer.tui.tabs.blind import BlindTab

_WAY_OUT = "while you are blind. U unblinds you, on the record."
_WHAT_UNBLINDING_DOES = (
    "You will see arms, classes, verdicts and other people's calls. The record will say when you did."
)


class BlindScreen(Frame[BlindReview]):
    """Blind triage. A key works here only if it is listed here or in the tab."""

    def __init__(self, review: BlindReview, state: ViewState, greeting: str, was_asked_for: bool) -> None:
        super().__init__(review, state, greeting)
        self._was_asked_for = was_asked_for
        self.tab_name = "triage"
        self.tab = self._queue = BlindTab(self)
        self._calling = Calling(self)

    @property
    def tab_names(self) -> Sequence[TabName]:
        return ["triage"]

    def state_of_study(self) -> list[Text]:
        state = [Text("blind", "bold yellow")]
        if self.health.unloadable:
            state.append(Text("✗ the newest files can't be read", "bold red"))
        return state

    def handlers(self) -> Handlers:
        own: Handlers = {
            Action.COPY: self._copy_selector,
            Action.EXPORT: self._export,
            Action.UNBLIND: self._unblind,
        }
        return super().handlers() | self._calling.handlers() | own

    def why_unanswered(self, action: Action) -> str:
        return f"That is off {_WAY_OUT}"

    async def action_tab(self, name: TabName) -> None:
        self.say("" if name == self.tab_name else f"That tab is closed {_WAY_OUT}")

    def open(self, destination: Destination) -> None:
        self.say(f"That is closed {_WAY_OUT}")

    def take_news(self, news: News) -> None:
        super().take_news(news)
        # They may have unblinded elsewhere, such as in another copy of the app.
        if news.must_be_blind is False and not self._was_asked_for and not self.made:
            self._stop_being_blind()

    async def _export(self) -> None:
        review, file = self.review, Field("file", "File", hint="export-blind.md in the study")
        await self.show_dialog(export_form(self, "export-blind", [file], lambda values: review.export()))

    async def _unblind(self) -> None:
        form = Form(
            self,
            "Unblind?",
            [Field("why", "Reason", hint="optional")],
            lambda values: self.review.unblind(values["why"]),
            lambda _: self._stop_being_blind(),
            draft="unblind",
            preview=lambda page, values: page.say(_WHAT_UNBLINDING_DOES),
            verb="unblind",
        )
        await self.show_dialog(form)

    def _stop_being_blind(self) -> None:
        self.post_message(self.Reopen(blind=False))

    def _copy_selector(self) -> None:
        if subject := self._queue.subject_at_cursor:
            (finding,) = self.review.store.query("app/blind_finding", place=int(subject.id))
            self.copy(finding["element"] or finding["page"])
