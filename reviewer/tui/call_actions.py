"""Making calls from the keyboard, and taking them back. This much is the same whether blind or not."""

from collections.abc import Callable
from functools import partial
from typing import Generic

from reviewer.common.errors import ReviewerError
from reviewer.rulings.subjects import CALLS, DISPUTED, NEEDS_REASON
from reviewer.tui import symbols
from reviewer.tui.dialogs.form import Field, Form
from reviewer.tui.frame import Frame
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.page import Page
from reviewer.tui.state.any_review import SomeReview, Undoable
from reviewer.tui.state.drafts import Values
from reviewer.tui.tabs.tab import Chosen

# What c, f and p mean; a subject takes whichever of the two is among its calls.
_KEY_CALLS = {
    Action.CONFIRM: ("confirmed", "upheld"),
    Action.REJECT: ("false_alarm", "overturned"),
    Action.QUALIFY: ("pre_existing", "qualified"),
    Action.RULE: (),
}


class Calling(Generic[SomeReview]):
    """The keys that make and undo calls on what the tab in view has chosen."""

    def __init__(self, screen: Frame[SomeReview]) -> None:
        self.screen = screen

    def handlers(self) -> Handlers:
        """Return what is done for each action."""
        handlers: Handlers = {action: partial(self._call, action) for action in _KEY_CALLS}
        return handlers | {Action.UNDO: self._undo}

    def ready_reason(self, review: SomeReview, chosen: Chosen, call: str | None) -> str:
        """Return a reason that the call can take without asking for one."""
        return ""

    def more_fields(self, review: SomeReview, chosen: Chosen, call: str | None) -> list[Field]:
        """Return the fields that the form has between the call and its reason."""
        return []

    def previewer(
        self, chosen: Chosen, call: str | None
    ) -> Callable[[Page[SomeReview], Values], None] | None:
        """Return what writes the form's preview, if it has one."""
        return None

    def terms_of(
        self, review: SomeReview, chosen: Chosen, call: str | None, values: Values
    ) -> tuple[Chosen, str, str | None]:
        """Read a call's form: what it rules on, the call, and what it overturns to."""
        return chosen, call or values["call"], None

    async def chosen(self) -> Chosen | None:
        """Return what the tab has chosen, once its rows are there."""
        if not await self.screen.settle():
            raise ReviewerError("The rows are still loading, so nothing was ruled.")
        return self.screen.tab.chosen()

    async def _call(self, action: Action) -> None:
        chosen, review = await self.chosen(), self.screen.review
        if not chosen or chosen.subjects[0].kind not in CALLS:
            self.screen.say("Move to a finding or a verdict first.")
            return
        review.wait_for_record()
        call = next((call for call in _KEY_CALLS[action] if call in CALLS[chosen.subjects[0].kind]), None)
        why = self.ready_reason(review, chosen, call)
        if call and chosen.labels is None and (why or call not in NEEDS_REASON):
            self._done(review, chosen, call, review.rule(chosen.subjects, call, why, settle=chosen.settles))
        else:
            await self._ask(review, chosen, call)

    async def _ask(self, review: SomeReview, chosen: Chosen, call: str | None) -> None:
        calls, drafts = CALLS[chosen.subjects[0].kind], self.screen.state.drafts
        fields = [] if call else [Field("call", "Call", calls)]
        fields += self.more_fields(review, chosen, call)
        hint = "needed" if call in NEEDS_REASON else "optional"
        if call is None and "qualified" in calls:
            hint = "needed to qualify or overturn"
        fields.append(Field("why", "Reason", hint=hint, earlier=review.earlier_reasons(drafts)))

        def save(values: Values) -> tuple[Chosen, str, str]:
            ruled, made, to = self.terms_of(review, chosen, call, values)
            return ruled, made, review.rule(ruled.subjects, made, values["why"], to, ruled.settles)

        verb = f"{symbols.call_mark(call)[0]}:" if call else "Rule on"
        form = Form(
            self.screen,
            f"{verb} {review.names(chosen.subjects)}",
            fields,
            save,
            lambda saved: self._done(review, *saved),
            preview=self.previewer(chosen, call),
            draft=review.call_draft(drafts, chosen.subjects),
            review=review,
            start=len(fields) - 1 if call and chosen.labels is None else 0,
        )
        await self.screen.show_dialog(form)

    def _done(self, review: SomeReview, chosen: Chosen, call: str, ruling_id: str) -> None:
        # After a reload the cursor may be on something else, and should stay there.
        if review is self.screen.review:
            self.screen.tab.called()
        verb = f"Settled as {symbols.words(call)}" if chosen.settles else symbols.words(call).capitalize()
        what = f"{verb}: {review.names(chosen.subjects)}"
        if review.call(chosen.subjects[0]) == DISPUTED:
            what += ", which is now disputed"
        self.screen.recorded(review, ruling_id, what)

    async def _undo(self) -> None:
        review = self.screen.review
        ruling = review.last_ruling(self.screen.made)
        if ruling is None:
            self.screen.say("You have no ruling to undo.")
        elif ruling.id in self.screen.made:
            review.withdraw(ruling.id)
            self._withdrawn(review, ruling)
        else:
            await self.ask_to_withdraw(review, ruling)

    async def ask_to_withdraw(self, review: SomeReview, ruling: Undoable) -> None:
        """Open the form that withdraws a ruling."""
        form = Form(
            self.screen,
            f"Withdraw the {ruling.description}, of {ruling.date}?",
            [Field("why", "Reason", hint="optional")],
            lambda values: review.withdraw(ruling.id, values["why"]),
            lambda _: self._withdrawn(review, ruling),
            draft=f"withdraw {ruling.id}",
            verb="withdraw",
        )
        await self.screen.show_dialog(form)

    def _withdrawn(self, review: SomeReview, ruling: Undoable) -> None:
        self.screen.recorded(review, None, f"Withdrew the {ruling.description}")
        if ruling.subject and review is self.screen.review:
            self.screen.tab.return_to(ruling.subject)
