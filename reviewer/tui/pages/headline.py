"""The top of the Overview: the answer, and a bar for each detector. Every number opens its rows."""

from functools import partial

from rich.text import Text

from reviewer.common.text import one_line
from reviewer.freeze.health import Health
from reviewer.render import answer_text
from reviewer.render.answer_text import amount, noticed_of_planted
from reviewer.render.cutting import cut
from reviewer.render.table import TableColumn, TableRow, table
from reviewer.results.answer import DetectorAnswer
from reviewer.results.tally import Tallies
from reviewer.store.filters import exactly
from reviewer.tui import symbols
from reviewer.tui.pages.links import Queue
from reviewer.tui.pages.page import StudyPage

_COLUMNS = [
    TableColumn(),
    TableColumn(span=(10, 40)),
    TableColumn(right=True),
    TableColumn(whole=True),
    TableColumn(right=True),
    TableColumn(whole=True, optional=True),
]


def headline_page(page: StudyPage, tallies: Tallies, health: Health, intervals: bool, is_roomy: bool) -> None:
    """Write the answer. Where lines are few, what the bars say too is said only there."""
    answer = tallies.answer
    first, *rest = answer_text.sentences(answer)
    if tallies is page.review.first_look.tallies and page.review.first_look.has_calls:
        page.say((first, "dim"), (" Reading the rulings…", "yellow"))
    else:
        page.say((first, "bold"), f" {' '.join(rest)}" if is_roomy else "")
    rows = [_bar_row(page, detector, health, intervals) for detector in answer.detectors]
    page.lines += table(_COLUMNS, rows, page.width)
    if health.unamended:
        _note(page, health, "Unamended: these figures come from files that differ from the frozen ones.")
    if registered := health.first_registered:
        page.say(f"As first registered: {answer_text.sentences(registered.answer)[0]}")
    if is_roomy and tallies.whole.verdicts:
        _hits(page, tallies, health)
    for notice in health.notices[: 2 if is_roomy else not tallies.controls]:
        _note(page, health, notice)
    if is_roomy and (notes := answer_text.notes(answer)):
        page.say((" ".join(notes), "dim"))


def write_change(page: StudyPage, after: Tallies) -> None:
    """Say how the answer would differ from what it is now."""
    before = Tallies.of(page.review.ruled())
    figures = {one.population: one.ruled for one in after.answer.detectors}
    changes = [("Run by run", before.whole.ruled_text, after.whole.ruled_text)]
    for one in reversed(before.answer.detectors):
        was, now = one.ruled, figures[one.population]
        by = f" by {one.name}" if one.population else ""
        changes.append((f"Located{by}", amount(was.located), amount(now.located)))
        changes.append((f"Noticed{by}", noticed_of_planted(was), noticed_of_planted(now)))
    moved = [change for change in reversed(changes) if change[1] != change[2]]
    for what, old, new in moved:
        page.say(f"{what}: {old} → ", (new, "bold yellow"))
    if before.whole.verdicts and not moved:
        page.say("The answer stays as it is.")


def _scored_label(page: StudyPage, health: Health) -> str:
    """Name the figures that no ruling has touched."""
    if health.unamended:
        return "unamended"
    is_frozen = health.manifest is not None if health.checked else page.review.first_look.is_frozen
    return "as frozen" if is_frozen else "as scored"


def _bar_row(page: StudyPage, detector: DetectorAnswer, health: Health, intervals: bool) -> TableRow:
    ruled = detector.ruled
    whose = "" if detector.pooled else exactly("population", detector.population)
    counts = {
        "element": ruled.on_element,
        "page": ruled.on_page,
        "elsewhere": ruled.elsewhere,
        "missed": ruled.missed - ruled.no_effect,
        "no_effect": ruled.no_effect,
    }
    parts = []
    for outcome, count in counts.items():
        words, style = symbols.VERDICTS[outcome]
        if count := round(count, 6):
            behind = Queue("verdict", f"outcome={outcome} {whose}".strip())
            parts.append(page.link(behind, (f"{words[0]}{amount(count)}", style)))
    beside = []
    if detector.is_moved:
        beside.append(f"{_scored_label(page, health)} {noticed_of_planted(detector.frozen)}")
    if ruled.not_exposed:
        beside.append(f"{ruled.not_exposed:,} not met")
    return TableRow(
        [
            Text(detector.name if detector.population else "noticed", "bold"),
            partial(answer_text.bar, ruled),
            Text(noticed_of_planted(ruled), "bold"),
            Text(", ".join(beside), "yellow"),
            Text(f"CI {ruled.interval.in_whole_percent()}" if intervals and ruled.interval else "", "dim"),
            Text(" ").join(parts),
        ]
    )


def _hits(page: StudyPage, tallies: Tallies, health: Health) -> None:
    """Count single runs too, as the criterion does."""
    whole = tallies.whole
    numbers = {f"{whole.frozen_text} {_scored_label(page, health)}": "verdict=hit"}
    if whole.ruled_text != whole.frozen_text:
        numbers[f"{whole.ruled_text} as ruled"] = "as_ruled=hit"
    if tallies.unmarked:
        numbers[f"{tallies.unmarked.frozen_text} without expected misses or non-blind defects"] = (
            "marked=false verdict=hit"
        )
    if whole.doubted_hits:
        numbers[f"{whole.doubted_hits:,} in doubt"] = "verdict=hit doubted=true"
    shown = (page.link(Queue("verdict", behind), (words, "dim")) for words, behind in numbers.items())
    page.say(("Run by run: ", "dim"), Text(" · ", "dim").join(shown))


def _note(page: StudyPage, health: Health, note: str) -> None:
    """Give a note one line. The checks page has them all, whole."""
    text = cut(Text(one_line(note, 400)), page.width - 4).plain
    page.say(page.link(health, (text, "yellow"), (" ›", "blue")), lead=("! ", "bold yellow"))
