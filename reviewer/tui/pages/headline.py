"""The top of the Overview: the ranking, the tallies and the notices. Every number opens its rows."""

from typing import Literal, NamedTuple

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.results.tally import UNREVIEWED, Tallies, Tally
from reviewer.tui import symbols
from reviewer.tui.pages.links import Queue, ToChecks
from reviewer.tui.pages.page import StudyPage
from reviewer.tui.pages.ranking import write_ranking
from reviewer.tui.state.health import Health

_LABEL = 10
_MOST_NOTICES = 2
_FIRST_STEPS = [
    "To see what troubles people in your app: `reviewer walk URL --want TEXT --until-text TEXT`.",
    "To test a detector, list the defects that you plant in defects.csv: an id, its page, and perhaps its"
    " element.",
]
_ADD_RUNS = (
    "Add a control run, and one for each defect: `reviewer import REPORT --run ID [--defect ID]` reads a"
    " scanner's report or a session's trace, and `reviewer run` runs your detector."
)
_ADD_FINDINGS = "No findings yet. Use `reviewer import`, `reviewer detect` or `reviewer run`."
_ADD_SEEDED_RUN = "No run has a defect planted yet, so there are no verdicts. Import one with `--defect ID`."


class _Number(NamedTuple):
    words: str
    style: str
    filter: str
    kind: Literal["finding", "verdict"] = "verdict"


def headline_page(page: StudyPage, tallies: Tallies, with_calls: bool, health: Health) -> None:
    """Write the lines above the grid. Until the rulings are read it is written without `with_calls`."""
    _next_steps(page, tallies)
    if tallies.whole.verdicts:
        if page.review.compares_detectors and len(tallies.by_population) > 1:
            write_ranking(page, tallies)
        _tallies(page, tallies, with_calls, health)
    _notices(page, health)


def scored_label(page: StudyPage, health: Health) -> str:
    """Name the figures that no ruling has touched."""
    if health.unamended:
        return "Unamended"
    is_frozen = health.manifest is not None if health.checked else page.review.first_look.is_frozen
    return "As frozen" if is_frozen else "As scored"


def _tallies(page: StudyPage, tallies: Tallies, with_calls: bool, health: Health) -> None:
    whole = tallies.whole
    _line(page, (scored_label(page, health), "bold red" if health.unamended else "bold"), _scored(whole))
    as_ruled = [_Number("…", "dim", "as_ruled=hit")]
    if with_calls:
        words = f"{whole.ruled_text}, unamended" if health.unamended else whole.ruled_text
        as_ruled = [_Number(words, "bold", "as_ruled=hit"), *_by_call(whole)]
    if tallies.controls:
        noisy = (
            f"{tallies.controls_with_findings:,} of {pluralise(tallies.controls, 'control')} with findings"
        )
        as_ruled.append(_Number(noisy, "", "class=control", "finding"))
    _line(page, ("As ruled", "bold"), as_ruled)
    if first := health.first_registered:
        page.say(first.whole.frozen_text, " as first registered", lead=("At first".ljust(_LABEL), "bold"))
    if unmarked := tallies.unmarked:
        words = f"{unmarked.frozen_text} without the defects marked *"
        if with_calls and unmarked.ruled_hits != unmarked.hits:
            words += f" ({unmarked.ruled_hits:,} as ruled)"
        _line(page, ("", ""), [_Number(words, "", "marked=false verdict=hit")])


def _notices(page: StudyPage, health: Health) -> None:
    """Give each of the first notices one line. The checks page has them whole."""
    notices = health.notices
    for number, notice in enumerate(notices[:_MOST_NOTICES], 1):
        more = " ›"
        if number == _MOST_NOTICES and len(notices) > number:
            more = f" and {len(notices) - number:,} more ›"
        text = symbols.fitted(one_line(notice, 400), page.width - 2 - len(more)).rstrip()
        page.say(page.link(ToChecks(health), (text, "yellow"), (more, "blue")), lead=("! ", "bold yellow"))


def _next_steps(page: StudyPage, tallies: Tallies) -> None:
    size = page.review.first_look.size
    steps = []
    if not size.runs:
        steps = [_ADD_RUNS] if size.defects else [*_FIRST_STEPS, _ADD_RUNS]
    elif size.defects and not tallies.whole.verdicts:
        steps = [_ADD_SEEDED_RUN]
    elif size.defects and not size.findings:
        steps = [_ADD_FINDINGS]
    for step in steps:
        page.say(step, lead=("→ ", "bold cyan"))
    if steps:
        page.say(("This screen follows the files as you save them.", "dim"), lead="  ")


def _scored(tally: Tally) -> list[_Number]:
    numbers = [_Number(tally.frozen_text, "bold", "verdict=hit")]
    if tally.hits:
        numbers.append(_Number(f"● {tally.bases['element']:,} on an element", "green", "basis=element"))
    if on_page := tally.bases["page"]:
        numbers.append(_Number(f"○ {on_page:,} on a page only", "yellow", "basis=page"))
    if firing := tally.page_hits_firing_without_defect:
        words = f"{firing:,} of those also fire without their defect"
        numbers.append(_Number(words, "yellow", "basis=page caveat=fires_without_defect"))
    if tally.doubted_hits:
        numbers.append(_Number(f"! {tally.doubted_hits:,} in doubt", "yellow", "verdict=hit doubted=true"))
    if short := tally.verdicts["short"]:
        numbers.append(_Number(f"× {short:,} short, not counted", "magenta", "verdict=short"))
    return numbers


def _by_call(tally: Tally) -> list[_Number]:
    numbers = []
    for call, count in sorted(tally.hits_by_call.items()):
        if call != UNREVIEWED:
            words = f"{count:,} {symbols.words(call)}"
            numbers.append(_Number(words, symbols.call_mark(call)[1], f"verdict=hit call:{call}"))
    if count := tally.hits_by_call[UNREVIEWED]:
        numbers.append(_Number(f"{count:,} {UNREVIEWED}", "", "verdict=hit call:none"))
    if tally.undermined_hits:
        numbers.append(_Number(tally.undermined_text, "red", "verdict=hit call:none as_ruled=miss"))
    return numbers


def _line(page: StudyPage, label: symbols.Mark, numbers: list[_Number]) -> None:
    """Add a labelled line of numbers, which breaks only between them."""
    text, lead = Text(), Text(label[0].ljust(_LABEL), label[1])
    for number in numbers:
        if text and _LABEL + text.cell_len + len(number.words) + 3 > page.width:
            page.say(text, lead=lead)
            text, lead = Text(), Text(" " * _LABEL)
        link = page.link(Queue(number.kind, number.filter), (number.words, number.style))
        text = Text.assemble(text, (" · " if text else "", "dim"), link)
    page.say(text, lead=lead)
