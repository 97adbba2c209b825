"""What is wrong with a design, while it can still be mended."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Literal, NamedTuple

from reviewer.common.sequences import group_by
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.results.prospects import Coverage, PlannedDefect, Prospect
from reviewer.store.store import Row
from reviewer.study.settings import Criterion, Settings

WarningKind = Literal[
    "cannot_be_hit", "unreached", "unknown_signal", "dose", "fires_without_defect", "underpowered"
]
_Warnings = Iterator[tuple[WarningKind, str]]
_MOST_NAMES_SEARCHED = 500


class DesignWarning(NamedTuple):
    """One problem with one defect. The message follows the defect's id."""

    defect_id: str
    kind: WarningKind
    message: str


def design_warnings(
    prospects: Sequence[Prospect], coverage: Sequence[Coverage], plan: Sequence[Row], settings: Settings
) -> list[DesignWarning]:
    """List each defect's problems. `plan` has the rows of the lookup `design_plan`."""
    arms: dict[str, list[Row]] = defaultdict(list)
    for row in plan:
        for defect_id in row["planted"]:
            arms[defect_id].append(row)
    elements: dict[str, dict[str, None]] = defaultdict(dict)
    for place in coverage:
        elements[place.page].update({place.element: None} if place.element else {})

    warnings = []
    for defect_id, its in group_by(prospects, lambda prospect: prospect.defect.defect_id).items():
        found = list(_by_construction(its[0].defect, settings.criterion))
        if its[0].defect.can_be_hit(settings.criterion):
            found += _from_the_pilot(its, elements)
            for prospect in its:
                found += _in_the_plan(prospect, arms[defect_id], its, settings.criterion)
        warnings += [DesignWarning(defect_id, *warning) for warning in dict.fromkeys(found)]
    return warnings


def _by_construction(defect: PlannedDefect, criterion: Criterion) -> _Warnings:
    if defect.page is None:
        yield "cannot_be_hit", "It can't be a hit, because it has no page. Give it one in the defects."
    elif not defect.locatable:
        yield "cannot_be_hit", 'It can\'t be a hit, because every signal that it expects has level = "none".'
    elif not defect.can_be_hit(criterion):
        cause = "it has no element" if defect.element is None else "its signals name only a page"
        yield (
            "cannot_be_hit",
            f"It can't be a hit, because {cause} and the criterion has page_signals = false.",
        )
    if defect.expects_unknown_signals:
        expected = quoted("; ".join(defect.expects))
        yield (
            "unknown_signal",
            f"It expects {expected}, which is not built in, not in study.toml and not among the findings."
            " Unless the detector reports exactly that type, it can't be a hit.",
        )
    if defect.streak_length and defect.expects and defect.dose and defect.failure is None:
        yield "dose", f"It has no ceiling, because its dose {quoted(defect.dose)} isn't a chance from 0 to 1."


def _from_the_pilot(prospects: list[Prospect], elements: dict[str, dict[str, None]]) -> _Warnings:
    defect = prospects[0].defect
    page = defect.page or ""
    arrived = sum(prospect.arrived for prospect in prospects)
    nobody = "As expected, nobody goes there" if defect.expected_miss else "Nobody goes there"
    if not arrived:
        hint = _near(page, list(elements))
        yield "unreached", f"{nobody}: no pilot session came to {one_line(page)}.{hint}"
    elif not any(prospect.reached for prospect in prospects):
        element = defect.element or ""
        hint = _near(element, list(elements.get(page, ())))
        yield (
            "unreached",
            f"{nobody}: {pluralise(arrived, 'pilot session')} came to {one_line(page)},"
            f" but none used {one_line(element)}.{hint}",
        )
    for prospect in prospects:
        if prospect.reached and prospect.ceiling == 0:
            cause = f"no session has the {defect.streak_length} clicks that a streak takes"
            if defect.failure == 0:
                cause = "at a dose of 0 no click fails"
            yield "cannot_be_hit", f"Its ceiling is 0{_in(prospect)}: {cause}."
        if prospect.fired:
            yield (
                "fires_without_defect",
                f"Its signal already fires there in {prospect.fired:,} of {prospect.sessions:,} pilot"
                f" sessions{_in(prospect)}, so a hit would say little. Consider a margin in the criterion.",
            )


def _in_the_plan(
    prospect: Prospect, arms: list[Row], all_its: list[Prospect], criterion: Criterion
) -> _Warnings:
    planned = [arm for arm in arms if arm["pairing"] in (None, prospect.pairing)]
    if not prospect.reached:
        if any(arm["pairing"] for arm in planned) and any(other.reached for other in all_its):
            yield "unreached", f"The plan runs it{_in(prospect)}, where no pilot session reached it."
        return
    sessions = min((arm["sessions"] for arm in planned if arm["sessions"] is not None), default=None)
    if sessions is None:
        return
    gives = f"The plan gives it {pluralise(sessions, 'session')}{_in(prospect)}"
    if sessions < (least := max(criterion.min_sessions, criterion.min_support, criterion.margin)):
        yield "cannot_be_hit", f"{gives}, but under the criterion a hit takes at least {least:,}."
    elif sessions < (prospect.sessions_for_power or 0):
        yield "underpowered", f"{gives}, {shortfall(prospect, sessions)}."


def shortfall(prospect: Prospect, sessions: int) -> str:
    """Say what power too few sessions give, as the end of a sentence."""
    bound = "at most " if prospect.is_best_case else ""
    power = min(prospect.power_with(sessions), 0.79)
    return f"for a power of {bound}{power:.0%}; 80% takes {prospect.sessions_for_power:,}"


def _in(prospect: Prospect) -> str:
    return "" if prospect.pairing is None else f" in {one_line(prospect.pairing, 80)}"


def _near(wanted: str, seen: list[str]) -> str:
    close = get_close_matches(wanted[:200], [name[:200] for name in seen[:_MOST_NAMES_SEARCHED]], 1, 0.75)
    return f" If it is misspelled, the nearest that they reached is {one_line(close[0])}." if close else ""
