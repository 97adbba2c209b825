"""What calls can do when verdicts and other people's calls are in view: settle, overturn and preview."""

from collections.abc import Callable

from reviewer.rulings.subjects import DISPUTED, OPPOSITE
from reviewer.tui import symbols
from reviewer.tui.call_actions import Calling, terms_of
from reviewer.tui.dialogs.form import Field
from reviewer.tui.keys import Action, Handlers
from reviewer.tui.pages.headline import scored_label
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
        if not chosen.settles or (call == "overturned" and _needs_destination(review, chosen)):
            return ""
        for claim in review.record.standing.current(chosen.subjects[0]):
            if claim.ruling.call == call and claim.ruling.why:
                return f"As {claim.ruling.author_name} ruled: {claim.ruling.why}"
        return ""

    def more_fields(self, review: Review, chosen: Chosen, call: str | None) -> list[Field]:
        fields = []
        if call in (None, "overturned") and _needs_destination(review, chosen):
            fields.append(Field("to", "Overturn to", ("hit", "miss")))
        if not chosen.settles and any(review.call(subject) == DISPUTED for subject in chosen.subjects):
            fields.append(Field("settle", "Settle", ("no", "yes")))
        return fields

    def previewer(self, chosen: Chosen, call: str | None) -> Callable[[StudyPage, Values], None]:
        return lambda page, values: self._preview(page, *terms_of(chosen, call, values))

    def _preview(self, page: StudyPage, chosen: Chosen, call: str, to: str | None) -> None:
        from reviewer.results.preview import tally_after
        from reviewer.results.tally import Tallies

        review = page.review
        if chosen.labels:
            page.say(_what_is_covered(review, chosen))
        before = Tallies.of(review.ruled()).whole
        after = tally_after(review.record, chosen.subjects, call, to, review.author, chosen.settles)
        if not before.verdicts:
            return
        if after.ruled_text == before.ruled_text:
            page.say(f"As ruled it stays {before.ruled_text}.")
        else:
            stays = f". {scored_label(page, self.screen.health)} it stays {before.hits:,}."
            page.say(f"As ruled: {before.ruled_text} → ", (after.ruled_text, "bold yellow"), (stays, "dim"))

    async def _accept(self) -> None:
        detail, review = self.screen.tab.detail, self.screen.review
        chosen = await self.chosen()
        await detail.loader.idle.wait()
        page = detail.page
        if not (chosen and page and page.overturning and [page.subject] == list(chosen.subjects)):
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
    listed = f"{', '.join(counts[:-1])} and {counts[-1]}" if len(counts) > 1 else counts[0]
    sentence = f"This one ruling covers {listed}."
    if already := sum(review.call(subject) not in (None, "stale") for subject in chosen.subjects):
        sentence += f" {already:,} of them already {'has' if already == 1 else 'have'} a call."
    return sentence


def _needs_destination(review: Review, chosen: Chosen) -> bool:
    verdicts = review.record.anchors.make([each for each in chosen.subjects if each.kind == "verdict"])
    return any(anchor["verdict"] not in OPPOSITE for anchor in verdicts.values())
