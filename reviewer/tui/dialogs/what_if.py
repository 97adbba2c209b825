"""What if: another criterion, and which verdicts it would move."""

from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise
from reviewer.freeze.adopting import adopt
from reviewer.render.answer_text import sentences
from reviewer.results.what_if import Trial, try_criterion
from reviewer.rulings.ruling import Ruling
from reviewer.tui import symbols
from reviewer.tui.dialogs.form import Field, Form
from reviewer.tui.dialogs.record_forms import DEVIATION_FIELDS, deviation_fields
from reviewer.tui.host import Host
from reviewer.tui.pages.headline import write_change
from reviewer.tui.pages.page import MOST_ROWS, StudyPage, whole
from reviewer.tui.state.drafts import Values
from reviewer.tui.state.open_study import Review

_WORDS = {
    "page_signals": "Naming only the page is a hit",
    "arrival_required": "That needs a session on the page",
    "count_possible": "A possible finding can be a hit",
    "min_support": "Sessions that a finding needs",
    "margin": "Sessions more than its control",
    "min_sessions": "Sessions that a run needs",
}


def what_if(host: Host[Review]) -> Form[Review]:
    """Make the form that tries another criterion, and can go on to adopt it."""
    review = host.review
    criterion = review.workspace.settings.criterion._asdict()
    flags = [
        Field(key, _WORDS[key], ("yes", "no"), "yes" if on else "no")
        for key, on in criterion.items()
        if isinstance(on, bool)
    ]
    numbers = [
        Field(key, _WORDS[key], value=str(number), hint="a number of sessions", previewed=True, replaced=True)
        for key, number in criterion.items()
        if not isinstance(number, bool)
    ]

    def tried(values: Values) -> Trial:
        trial = try_criterion(review.workspace, values)
        if not trial.changes:
            raise ReviewerError("This is the criterion as it is. Change something first.")
        return trial

    async def ask_to_adopt(trial: Trial) -> None:
        def save(values: Values) -> Ruling:
            return adopt(review.writer, trial, *(values[key] for key in DEVIATION_FIELDS))

        def adopted(deviation: Ruling) -> None:
            host.recorded(review, deviation.id, "")
            host.say("✓ Edited study.toml and recorded the deviation. a amends the manifest.", "green")
            host.look_again()

        fields = deviation_fields(
            review, trial.wording(trial.before), trial.wording(trial.after), trial.direction
        )
        title = "Adopt this criterion, as a deviation"
        await host.show_dialog(
            Form(
                host,
                title,
                fields,
                save,
                adopted,
                draft=f"adopt {trial.wording(trial.after)}",
                verb="adopt",
                review=review,
                start=2,
            )
        )

    return Form(
        host,
        "What if? This writes nothing",
        [*flags, *numbers],
        tried,
        ask_to_adopt,
        draft=None,
        preview=lambda page, values: _show(page, try_criterion(review.workspace, values, page.job)),
        tall=True,
        verb="adopt…",
    )


def _show(page: StudyPage, trial: Trial) -> None:
    if not trial.changes:
        page.say((sentences(trial.tallies.answer)[0], "bold"))
        page.say(("Change a setting above to see which verdicts move.", "dim"))
        return
    write_change(page, trial.tallies)
    page.say(
        f"{pluralise(len(trial.moves), 'verdict')} would move." if trial.moves else "No verdict would move."
    )
    page.table(
        ["defect", "run", whole("is"), whole("would be")],
        [
            [old["defect_id"], old["run_id"], symbols.verdict_mark(old), symbols.verdict_mark(new)]
            for old, new in trial.moves[:MOST_ROWS]
        ],
    )
    page.more(len(trial.moves) - MOST_ROWS)
