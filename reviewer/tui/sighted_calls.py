"""What calls can do when verdicts and other people's calls are in view: settle, overturn and preview."""

from collections.abc import Callable

from reviewer.common.text import one_line
from reviewer.render.answer_text import listed
from reviewer.rulings.cells import overturnings
from reviewer.rulings.subjects import DISPUTED, OPPOSITE, Subject
from reviewer.tui import symbols
from reviewer.tui.call_actions import Calling
from reviewer.tui.dialogs.form import Field
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.headline import write_change
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.state.drafts import Values
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import Chosen


class SightedCalling(Calling[Review]):
    """The keys for calls, for a reviewer who is not blind."""

    def handlers(self) -> Handlers:
        return super().handlers() | {Action.ACCEPT: self._accept, Action.WITHDRAW: self._withdraw}

    def ready_reason(self, review: Review, chosen: Chosen, call: str | None) -> str:
        """Settling for one side of a dispute takes that side's reason, so that one key is enough."""
        if not chosen.settles or (call == "overturned" and _ways_to_overturn(review, chosen)):
            return ""
        for claim in review.record.standing.current(chosen.subjects[0]):
            if claim.ruling.call == call and claim.ruling.why:
                return f"As {claim.ruling.author_name} ruled: {claim.ruling.why}"
        return ""

    def more_fields(self, review: Review, chosen: Chosen, call: str | None) -> list[Field]:
        fields = []
        if call in (None, "overturned") and len(ways := _ways_to_overturn(review, chosen)) > 1:
            fields.append(Field("to", "Overturn to", list(ways)))
        if not chosen.settles and any(review.call(subject) == DISPUTED for subject in chosen.subjects):
            fields.append(Field("settle", "Settle", ("no", "yes")))
        return fields

    def terms_of(
        self, review: Review, chosen: Chosen, call: str | None, values: Values
    ) -> tuple[Chosen, str, str | None]:
        made, to = call or values["call"], None
        if made == "overturned" and (ways := _ways_to_overturn(review, chosen)):
            to = values.get("to") or next(iter(ways))
            chosen = chosen._replace(subjects=ways[to])
        return chosen._replace(settles=chosen.settles or values.get("settle") == "yes"), made, to

    def previewer(self, chosen: Chosen, call: str | None) -> Callable[[StudyPage, Values], None]:
        return lambda page, values: self._preview(page, *self.terms_of(page.review, chosen, call, values))

    def _preview(self, page: StudyPage, chosen: Chosen, call: str, to: str | None) -> None:
        from reviewer.results.preview import tallies_after

        review = page.review
        if chosen.labels:
            page.say(_what_is_covered(review, chosen))
        elif to:
            page.say(f"This counts {one_line(review.names(chosen.subjects))} as a {to}.")
        write_change(
            page, tallies_after(review.record, chosen.subjects, call, to, review.author, chosen.settles)
        )

    async def _accept(self) -> None:
        detail, review = self.screen.tab.detail, self.screen.review
        chosen = await self.chosen()
        await detail.loader.idle.wait()
        page = detail.page
        if not (chosen and page and page.overturning and set(page.subjects) == set(chosen.subjects)):
            self.screen.say(
                "o overturns a miss whose page shows a finding that names the element in another way."
            )
            return
        verdict, why = page.overturning
        ruling_id = review.rule([verdict], "overturned", why)
        self.screen.recorded(
            review, ruling_id, f"Overturned the miss on {verdict.id}, with that finding as the reason"
        )

    async def _withdraw(self) -> None:
        chosen, review = await self.chosen(), self.screen.review
        if chosen and chosen.subjects[0].kind == "ruling":
            await self.ask_to_withdraw(review, review.undoable(chosen.subjects[0].id))
        else:
            self.screen.say("W withdraws the ruling under the cursor in the Record tab; u undoes your last.")


def _what_is_covered(review: Review, chosen: Chosen) -> str:
    """Describe a selection, as in "This one ruling covers 18 hits and 2 misses."."""
    labels = chosen.labels.most_common() if chosen.labels else []
    counts = [symbols.count_of(count, label, chosen.subjects[0].kind) for label, count in labels]
    sentence = f"This one ruling covers {listed(counts)}."
    if already := sum(review.call(subject) not in (None, "stale") for subject in chosen.subjects):
        sentence += f" {already:,} of them already {'has' if already == 1 else 'have'} a call."
    return sentence


def _ways_to_overturn(review: Review, chosen: Chosen) -> dict[str, list[Subject]]:
    """Give what verdicts can be overturned to. There is no choice where each just turns into its opposite."""
    verdicts = [each for each in chosen.subjects if each.kind == "verdict"]
    anchors = review.record.anchors.make(verdicts).values()
    is_plain = all(anchor["verdict"] in OPPOSITE and not anchor.get("noticed") for anchor in anchors)
    if is_plain and (chosen.labels or chosen.settles):
        return {}
    return overturnings(review.record, verdicts)
