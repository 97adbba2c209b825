"""The study's answer in sentences and as a table, for the terminal, the app and the documents."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from reviewer.common.text import pluralise
from reviewer.estimators.intervals import Share
from reviewer.render.page import TextPage
from reviewer.render.plot import Glyph
from reviewer.render.table import TableColumn, TableRow, banded
from reviewer.results.answer import Answer, DetectorAnswer, Figures

MOST_NAMED = 4
ON_ELEMENT, ON_PAGE = Glyph("●", "green"), Glyph("○", "yellow")
ELSEWHERE, MISSED = Glyph("◇", "cyan"), Glyph("·", "dim")
SIGNS = {
    ON_ELEMENT: "pinned on the element",
    ON_PAGE: "on the page",
    ELSEWHERE: "noticed elsewhere",
    MISSED: "missed",
}
PARTS_MEANING = "Half a defect: noticed in half of its runs."
NO_FIGURE = "–"


class AnswerColumn(NamedTuple):
    """A column of the answer's table."""

    title: str
    meaning: str
    cell: Callable[[DetectorAnswer], str]


def amount(defects: float) -> str:
    """Write a number of defects, which needn't be whole: "7", "3.5". Only a whole one looks whole."""
    if defects == round(defects):
        return f"{round(defects):,}"
    places = 1
    while round(defects, places) == round(defects):
        places += 1
    return f"{defects:,.{places}f}"


def percent(share: float | None) -> str:
    """Write a share as a whole percentage. Only none is 0%, and only all is 100%."""
    if share is None:
        return NO_FIGURE
    if 0 < share <= 0.005:
        return "<1%"
    if 0.995 <= share < 1:
        return ">99%"
    return f"{share:.0%}"


def with_percent(part: int, whole: int) -> str | None:
    """Write a share both ways: "3 of 4 (75%)". There is none of nothing."""
    return f"{Share(part, whole)} ({percent(part / whole)})" if whole else None


def listed(parts: Sequence[str]) -> str:
    """Join some phrases as in "a, b and c"."""
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def few_named(names: Sequence[str]) -> str:
    """List some other detectors, or count them if they are many."""
    return pluralise(len(names), "other") if len(names) > MOST_NAMED else listed(names)


def noticed_of_planted(figures: Figures) -> str:
    """Write the headline figure: "3.5 of 10"."""
    return f"{amount(figures.noticed)} of {figures.planted:,}"


def sentences(answer: Answer) -> list[str]:
    """Say what was noticed, what was located, and what rulings, unmet defects and noise do to that."""
    if not answer.detectors:
        return ["No run has a defect in it yet."]
    tried = [detector for detector in answer.detectors if detector.ruled.planted]
    if not tried:
        said = [
            f"No detector had a fair try at any of the {pluralise(answer.whole.ruled.untried, 'defect')}."
        ]
    elif answer.rivals:
        said = _of_rivals(tried, answer.whole.ruled)
    else:
        said = _of_one(tried[0], len(answer.populations))
    said += _each(answer, "That is as ruled. As frozen, it is {}.", _as_frozen)
    said += _each(answer, "Coverage is {}: the other defects were never met, and are no misses.", _coverage)
    # A detector that reports everything notices everything, so the answer counts its other alarms.
    noise = "Alarms that neither a defect nor a control explains: {}."
    return said + _each(answer, noise, lambda one: one.unexplained and f"{one.unexplained:,}")


def as_first_registered(first: Answer) -> str:
    return f"Under the rules as first registered, the answer would be: {sentences(first)[0]}"


def _of_one(detector: DetectorAnswer, populations: int) -> list[str]:
    ruled = detector.ruled
    name = detector.name if detector.population else "The detector"
    first = f"{name} noticed {amount(ruled.noticed)} of {pluralise(ruled.planted, 'planted defect')}"
    first += f" ({percent(ruled.rate)})"
    if populations > 1:
        first += f", averaged over {populations:,} populations"
    if ruled.untried:
        first += f", and had no fair try at {ruled.untried:,} more"
    parts = {
        "pinned {} on the element": ruled.on_element,
        "pinned {} only on the page": ruled.on_page,
        "noticed {} elsewhere": ruled.elsewhere,
        "missed {}": ruled.missed,
    }
    done = listed([words.format(amount(count)) for words, count in parts.items() if count])
    return [f"{first}.", f"It {done}."]


def _of_rivals(detectors: Sequence[DetectorAnswer], whole: Figures) -> list[str]:
    named = detectors if len(detectors) <= MOST_NAMED else detectors[: MOST_NAMED - 1]
    planted = whole.planted + whole.untried
    if all(detector.ruled.planted == planted for detector in detectors):
        opening = f"Of {pluralise(planted, 'planted defect')}"
        counts = [amount(detector.ruled.noticed) for detector in named]
    else:
        opening = "Of the defects that each had a fair try at"
        counts = [noticed_of_planted(detector.ruled) for detector in named]
    counts[0] = f"noticed {counts[0]}"
    noticed = [f"{detector.name} {count}" for detector, count in zip(named, counts, strict=True)]
    if unnamed := detectors[len(named) :]:
        most = max(detector.ruled.rate or 0 for detector in unnamed)
        noticed.append(f"the other {len(unnamed):,} at most {percent(most)}")
    said = [f"{opening}, {listed(noticed)}."]
    if any(detector.ruled.elsewhere for detector in named):
        located = [amount(detector.ruled.located) for detector in named]
        located[0] = f"also located {located[0]}"
        parts = [f"{detector.name} {count}" for detector, count in zip(named, located, strict=True)]
        said.append(f"Of those, {listed(parts)}.")
    return said


def _each(answer: Answer, sentence: str, phrase: Callable[[DetectorAnswer], object]) -> list[str]:
    """Fill a sentence with the phrases of the detectors that have one. Without any, there is no sentence."""
    having = [(detector, words) for detector in answer.detectors if (words := phrase(detector))]
    parts = [f"{words} for {detector.name}" if answer.rivals else str(words) for detector, words in having]
    if len(parts) > MOST_NAMED:
        parts[MOST_NAMED - 1 :] = [f"others for {len(parts) - MOST_NAMED + 1:,} more detectors"]
    return [sentence.format(listed(parts))] if parts else []


def _as_frozen(detector: DetectorAnswer) -> str:
    if not detector.is_moved:
        return ""
    return f"{noticed_of_planted(detector.frozen)} noticed, {amount(detector.frozen.located)} located"


def _coverage(detector: DetectorAnswer) -> str | None:
    ruled = detector.ruled
    return with_percent(ruled.planted, ruled.planted + ruled.not_exposed) if ruled.not_exposed else None


def _straying(answer: Answer) -> list[str]:
    sentence = "Controls that raised an alarm which the others didn't: {}."
    return _each(answer, sentence, lambda one: one.controls and Share(one.stray_controls, one.controls))


def notes(answer: Answer) -> list[str]:
    """List what a reader should know about how far the answer goes."""

    def defects(count: int) -> str | None:
        return pluralise(count, "defect") if count else None

    untried = "Left out, with no fair try: {}."
    unsettled = (
        "A second control would settle {}. A new alarm was raised there, but with one control that has"
        " alarms too it can't be told from noise."
    )
    said = _each(answer, untried, lambda one: defects(one.ruled.untried - one.ruled.not_exposed))
    said += _each(answer, unsettled, lambda one: defects(one.ruled.unsettled))
    said += _straying(answer)
    if answer.is_pooled:
        said.append(
            f"The {len(answer.populations):,} populations count as samples of one detector, and aren't"
            ' ranked. If they are different detectors, set populations = "detectors" in study.toml.'
        )
    return said


def columns(answer: Answer) -> list[AnswerColumn]:
    """Give the columns that follow a detector's name. Those that would say nothing are left out."""

    def interval(detector: DetectorAnswer) -> str:
        return detector.ruled.interval.in_whole_percent() if detector.ruled.interval else NO_FIGURE

    shown = [
        AnswerColumn("planted", "defects on which it had a fair try", lambda one: f"{one.ruled.planted:,}"),
        AnswerColumn("noticed", "defects that it didn't miss", lambda one: amount(one.ruled.noticed)),
        AnswerColumn("95% CI", "the interval of the share that it noticed", interval),
        AnswerColumn("element", "it named the broken element", lambda one: amount(one.ruled.on_element)),
        AnswerColumn("page", "it named only the defect's page", lambda one: amount(one.ruled.on_page)),
        AnswerColumn(
            "elsewhere",
            "it raised an alarm that its controls don't, but made no hit",
            lambda one: amount(one.ruled.elsewhere),
        ),
        AnswerColumn("missed", "it noticed nothing", lambda one: amount(one.ruled.missed)),
    ]
    if any(detector.ruled.no_effect for detector in table_rows(answer)):
        meaning = "the part of the missed that troubled no session"
        shown.append(AnswerColumn("no effect", meaning, lambda one: f"({amount(one.ruled.no_effect)})"))
    if any(detector.is_moved for detector in table_rows(answer)):
        shown.append(AnswerColumn("as frozen", "before the rulings", _as_frozen))
    return shown


def table_rows(answer: Answer) -> list[DetectorAnswer]:
    """List the table's rows: the detectors, best first, and under a pooled one its populations."""
    return [*answer.detectors, *(answer.populations if answer.is_pooled else ())]


def has_parts(answer: Answer) -> bool:
    """Tell whether the answer has a count of defects that isn't whole."""
    return any(one.ruled.noticed % 1 or one.ruled.located % 1 for one in answer.detectors)


def bar(figures: Figures, width: int) -> Text:
    """Draw the planted defects from the best found to the missed, in the marks of `SIGNS`."""
    drawn = Text()
    if figures.planted:
        ends = (figures.on_element, figures.located, figures.noticed, figures.planted)
        for sign, end in zip(SIGNS, ends, strict=True):
            cells = round(end / figures.planted * width) - len(drawn)
            drawn.append(sign.character * cells, sign.style)
    return drawn


def answer_table(answer: Answer, width: int) -> list[Text]:
    """Lay out the table. Where it is too wide, the columns that don't fit go in a second band."""
    shown = columns(answer)
    rows = []
    for detector in table_rows(answer):
        indent = " " if answer.is_pooled and not detector.pooled else ""
        rows.append(TableRow([indent + detector.name, *(column.cell(detector) for column in shown)]))
    titles = [TableColumn(column.title, right=True) for column in shown]
    return banded(TableColumn("detector"), titles, rows, width)


def answer_lines(answer: Answer, width: int, more: Sequence[str] = ()) -> list[Text]:
    """Lay out the whole answer. `more` are sentences to put after its own."""
    page = TextPage(width)
    first, *rest = sentences(answer)
    page.say((first, "bold"))
    for sentence in (*rest, *more):
        page.say(sentence)
    if answer.detectors:
        page.block(answer_table(answer, page.width))
    if has_parts(answer):
        page.say((PARTS_MEANING, "dim"))
    page.gap()
    for note in notes(answer):
        if note in _straying(answer) and not answer.whole.stray_controls:
            page.say((note, "dim"))
        else:
            page.say((note, "yellow"), lead=("! ", "yellow"))
    return page.lines
