"""What if: another criterion, and which verdicts it would move."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise
from reviewer.results.what_if import Trial, adopt, try_criterion
from reviewer.rulings.ruling import Ruling
from reviewer.store.store import Row
from reviewer.tui import symbols
from reviewer.tui.dialogs.form import Field, Form, Values
from reviewer.tui.dialogs.record_forms import DEVIATION_FIELDS, deviation_fields
from reviewer.tui.pages.page import Page

if TYPE_CHECKING:
    from reviewer.tui.main_screen import MainScreen

_MOST_MOVES = 500


def what_if(host: "MainScreen") -> Form:
    review = host.review
    criterion = review.workspace.settings.criterion._asdict()
    flags = [
        Field(key, key, ("on", "off"), "on" if on else "off")
        for key, on in criterion.items()
        if isinstance(on, bool)
    ]
    numbers = [
        Field(key, key, value=str(number), hint="a number of sessions", previewed=True, replaced=True)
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
            host.recorded(review, deviation, "")
            host.say("✓ Edited study.toml and recorded the deviation. a amends the manifest.", "green")
            host.watcher.look()

        fields = deviation_fields(
            host, trial.wording(trial.before), trial.wording(trial.after), trial.direction
        )
        title = f"Adopt {trial.wording(trial.after)}, as a deviation"
        await host.app.push_screen(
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


def _tally(verdicts: Sequence[Row]) -> str:
    hits = sum(row["verdict"] == "hit" for row in verdicts)
    return f"{pluralise(hits, 'hit')} in {hits + sum(row['verdict'] == 'miss' for row in verdicts):,}"


def _show(page: Page, trial: Trial) -> None:
    if not trial.changes:
        page.say((_tally(trial.verdicts_before), "bold"), " under the criterion as it is.")
        page.say(("Change a setting above to see which verdicts move.", "dim"))
        return
    moved = f"{pluralise(len(trial.moves), 'verdict')} would move" if trial.moves else "No verdict would move"
    page.say(
        f"{_tally(trial.verdicts_before)} → ", (_tally(trial.verdicts_after), "bold yellow"), f". {moved}."
    )
    page.table(
        ["defect", "run", "is", "would be"],
        [
            [old["defect_id"], old["run_id"], symbols.verdict_mark(old), symbols.verdict_mark(new)]
            for old, new in trial.moves[:_MOST_MOVES]
        ],
    )
    if len(trial.moves) > _MOST_MOVES:
        page.say((f"and {len(trial.moves) - _MOST_MOVES:,} more", "dim"))
