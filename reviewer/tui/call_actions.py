"""Making calls from the keyboard, and taking them back."""

from typing import TYPE_CHECKING

from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise
from reviewer.rulings.ruling import Ruling
from reviewer.rulings.subjects import CALLS, DISPUTED, NEEDS_REASON
from reviewer.tui import symbols
from reviewer.tui.dialogs.form import Field, Form, Values
from reviewer.tui.pages.page import Page
from reviewer.tui.state.open_study import Review
from reviewer.tui.tabs.tab import Chosen

if TYPE_CHECKING:
    from reviewer.tui.main_screen import MainScreen

# What c, f and p mean; a subject takes whichever of the two is among its calls.
_KEY_CALLS = {
    "confirm": ("confirmed", "upheld"),
    "reject": ("false_alarm", "overturned"),
    "qualify": ("pre_existing", "qualified"),
}


class Calling:
    def __init__(self, host: "MainScreen") -> None:
        self.host = host
        # The rulings made since the app opened, which undo takes back without asking.
        self.made: set[str] = set()

    async def chosen(self) -> Chosen | None:
        if not await self.host.settle():
            raise ReviewerError("The rows are still loading, so nothing was ruled.")
        return self.host.tab.chosen()

    async def press_confirm(self) -> None:
        await self._call("confirm")

    async def press_reject(self) -> None:
        await self._call("reject")

    async def press_qualify(self) -> None:
        await self._call("qualify")

    async def press_rule(self) -> None:
        await self._call(None)

    async def _call(self, key: str | None) -> None:
        chosen, review = await self.chosen(), self.host.review
        if not chosen or chosen.subjects[0].kind not in CALLS:
            self.host.say("Move to one finding or verdict first; enter opens a group of them.")
            return
        review.wait_for_record()
        calls = CALLS[chosen.subjects[0].kind]
        call = next(call for call in _KEY_CALLS[key] if call in calls) if key else None
        why = _reason_of_side(review, chosen, call) if chosen.settles else ""
        if call and chosen.labels is None and (why or call not in NEEDS_REASON):
            self._done(review, chosen, _rule(review, chosen, call, why))
        else:
            await self._ask(review, chosen, call)

    async def _ask(self, review: Review, chosen: Chosen, call: str | None) -> None:
        calls = CALLS[chosen.subjects[0].kind]
        is_disputed = not review.blind and any(
            review.call(subject) == DISPUTED for subject in chosen.subjects
        )
        fields = [] if call else [Field("call", "Call", calls)]
        if call in (None, "overturned") and _needs_destination(review, chosen):
            fields.append(Field("to", "Overturn to", ("hit", "miss")))
        if is_disputed and not chosen.settles:
            fields.append(Field("settle", "Settle", ("no", "yes")))
        needed = (
            "needed"
            if call in NEEDS_REASON
            else "optional"
            if call or "qualified" not in calls
            else "needed to qualify or overturn"
        )
        fields.append(Field("why", "Reason", hint=needed))

        def terms(values: Values) -> tuple[Chosen, str, str | None]:
            made = call or values["call"]
            settles = chosen.settles or values.get("settle") == "yes"
            return chosen._replace(settles=settles), made, values.get("to") if made == "overturned" else None

        def save(values: Values) -> Ruling:
            subjects, made, to = terms(values)
            return _rule(review, subjects, made, values["why"], to)

        def preview(page: Page, values: Values) -> None:
            _preview(page, *terms(values))

        verb = symbols.call_mark(call)[0] if call else "Rule on"
        await self.host.app.push_screen(
            Form(
                self.host,
                f"{verb}{':' * bool(call)} {_name(review, chosen)}",
                fields,
                save,
                lambda ruling: self._done(review, chosen, ruling),
                preview=None if review.blind else preview,
                draft=f"call {chosen.subjects[0]} {len(chosen.subjects)}",
                review=review,
            )
        )

    def _done(self, review: Review, chosen: Chosen, ruling: Ruling) -> None:
        # After a reload the cursor may be on something else, and should stay there.
        if review is self.host.review:
            self.host.tab.called()
        settled = "Settled as " if chosen.settles else ""
        disputed = not review.blind and review.call(chosen.subjects[0]) == DISPUTED
        what = f"{settled}{symbols.words(ruling.call)}: {_name(review, chosen)}"
        self.host.recorded(
            review, ruling, what[0].upper() + what[1:] + (", which is now disputed" if disputed else "")
        )

    async def press_accept(self) -> None:
        tab, review = self.host.tab, self.host.review
        chosen = await self.chosen()
        await tab.detail.loader.idle.wait()
        page = tab.detail.page
        if not (chosen and page and page.overturning and [page.subject] == list(chosen.subjects)):
            self.host.say(
                "o overturns a miss where a finding of an expected type names the element in another way."
            )
            return
        verdict, why = page.overturning
        ruling = _rule(review, Chosen([verdict]), "overturned", why)
        self.host.recorded(
            review, ruling, f"Overturned the miss on {verdict.id}, with that finding as the reason"
        )

    async def press_undo(self) -> None:
        review = self.host.review
        standing, author = review.record.standing, review.writer.author
        own = (
            ruling
            for ruling in sorted(
                standing.by_id.values(),
                key=lambda ruling: (ruling.id in self.made, ruling.moment),
                reverse=True,
            )
            if ruling.author == author
            and ruling.kind not in ("withdrawal", "unblinding")
            and (ruling.is_blind or not review.blind)
        )
        ruling = next((ruling for ruling in own if not standing.is_withdrawn(ruling.id)), None)
        if ruling is None:
            self.host.say("You have no ruling to undo.")
        elif ruling.id in self.made:
            self._withdrawn(review, ruling, review.writer.withdraw(ruling.id))
        else:
            await self._ask_to_withdraw(review, ruling)

    async def press_withdraw(self) -> None:
        chosen = await self.chosen()
        if chosen and chosen.subjects[0].kind == "ruling":
            await self._ask_to_withdraw(self.host.review, self.host.review.record.find(chosen.subjects[0].id))
        else:
            self.host.say("W withdraws the ruling under the cursor in the Record tab; u undoes your last.")

    async def _ask_to_withdraw(self, review: Review, ruling: Ruling) -> None:
        await self.host.app.push_screen(
            Form(
                self.host,
                f"Withdraw the {_described(review, ruling)}, of {ruling.date}?",
                [Field("why", "Reason", hint="optional")],
                lambda values: review.writer.withdraw(ruling.id, values["why"]),
                lambda withdrawal: self._withdrawn(review, ruling, withdrawal),
                draft=f"withdraw {ruling.id}",
                verb="withdraw",
            )
        )

    def _withdrawn(self, review: Review, ruling: Ruling, withdrawal: Ruling) -> None:
        self.host.recorded(review, withdrawal, f"Withdrew the {_described(review, ruling)}")
        claims = review.record.standing.claims_of(ruling)
        if len(claims) == 1 and claims[0].target and review is self.host.review:
            self.host.tab.return_to(claims[0].target)


def _rule(review: Review, chosen: Chosen, call: str, why: str, to: str | None = None) -> Ruling:
    return review.writer.rule(chosen.subjects, call, why, to=to, settle=chosen.settles, blind=review.blind)


def _name(review: Review, chosen: Chosen) -> str:
    subject = chosen.subjects[0]
    if len(chosen.subjects) > 1:
        return pluralise(len(chosen.subjects), subject.kind)
    if review.blind:
        from reviewer.rulings.blinding import blind_label

        return (
            f"finding {blind_label(review.store.settings.analysis.bootstrap_seed, subject.scope, subject.id)}"
        )
    return f"{subject.kind} {subject.id}" + (f" in {subject.scope}" if subject.scope else "")


def _described(review: Review, ruling: Ruling) -> str:
    claims = review.record.standing.claims_of(ruling)
    if not claims:
        return f"{ruling.kind} “{ruling.headline}”"
    subjects = Chosen([claim.target or claim.subject for claim in claims])
    return f"call “{symbols.words(ruling.call)}” on {_name(review, subjects)}"


def _reason_of_side(review: Review, chosen: Chosen, call: str | None) -> str:
    """Settling for one side of a dispute takes that side's reason, so that one key is enough."""
    sides = [
        claim.ruling
        for claim in review.record.standing.current(chosen.subjects[0])
        if claim.ruling.call == call
    ]
    if call == "overturned" and _needs_destination(review, chosen):
        return ""
    return next((f"As {side.author_name} ruled: {side.why}" for side in sides if side.why), "")


def _needs_destination(review: Review, chosen: Chosen) -> bool:
    verdicts = review.record.anchors.make(
        [subject for subject in chosen.subjects if subject.kind == "verdict"]
    )
    return any(anchor["verdict"] not in ("hit", "miss") for anchor in verdicts.values())


def _preview(page: Page, chosen: Chosen, call: str, to: str | None) -> None:
    from reviewer.results.preview import tally_after
    from reviewer.results.tally import Tallies

    if chosen.labels:
        kinds = ", ".join(
            f"{count:,} × {symbols.words(label)}" for label, count in chosen.labels.most_common()
        )
        already = sum(page.review.call(subject) not in (None, "stale") for subject in chosen.subjects)
        page.say(f"One ruling on {kinds}.", f" {already:,} already with a call." if already else "")
    before = Tallies.of(page.review.ruled()).whole
    after = tally_after(
        page.review.record, chosen.subjects, call, to, page.review.writer.author, chosen.settles
    )
    if after.ruled_text == before.ruled_text:
        page.say(f"As ruled it stays {before.ruled_text}.")
    else:
        page.say(
            f"As ruled: {before.ruled_text} → ",
            (after.ruled_text, "bold yellow"),
            (f". As frozen it stays {before.hits:,}.", "dim"),
        )
