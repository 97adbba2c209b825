"""The Overview's tallies. Every number opens the rows behind it."""

from typing import NamedTuple

from rich.text import Text

from reviewer.common.text import pluralise
from reviewer.results.tally import UNREVIEWED, Tallies, Tally
from reviewer.store.caveats import CAVEATS
from reviewer.store.filters import exactly
from reviewer.tui import symbols
from reviewer.tui.pages.page import Page, Queue
from reviewer.tui.state.health import Health

_LABEL = 10
_NEXT_STEPS = {
    "defects": "List the defects that you plant in defects.csv: an id, its page, and perhaps its element.",
    "runs": "Add a control run, and one for each defect: `reviewer import REPORT --run ID [--defect ID]`"
    " reads a scanner's report, `reviewer run` runs your detector, or fill in runs.csv and findings.csv.",
    "findings": "No findings yet. Add rows to findings.csv, or use `reviewer import` or `reviewer run`.",
}


class _Number(NamedTuple):
    words: str
    style: str
    filter: str
    kind: str = "verdict"


def headline_page(page: Page, tallies: Tallies, with_calls: bool, health: Health) -> None:
    _next_steps(page)
    whole = tallies.whole
    if not whole.verdicts:
        return
    label = ("Unamended", "bold red") if health.unamended else ("As frozen", "bold")
    _line(page, label, _frozen(whole))
    ruled = _Number(whole.ruled_text + ", unamended" * health.unamended, "bold", "as_ruled=hit")
    with_findings = f"{tallies.controls_with_findings:,} of {pluralise(tallies.controls, 'control')}"
    controls = [_Number(f"{with_findings} with findings", "", "class=control", "finding")]
    as_ruled = [ruled, *_by_call(whole)] if with_calls else [_Number("…", "dim", "as_ruled=hit")]
    _line(page, ("As ruled", "bold"), as_ruled + ([] if tallies.unmarked else controls))
    if first := health.first_registered:
        page.say(first.whole.frozen_text, " as first registered", lead=("At first".ljust(_LABEL), "bold"))
    if unmarked := tallies.unmarked:
        words = unmarked.frozen_text + f", {unmarked.ruled_hits:,} as ruled" * with_calls
        _line(page, ("Without *", "bold"), [_Number(words, "", "marked=false verdict=hit"), *controls])


def breakdown_page(page: Page, tallies: Tallies, health: Health) -> None:
    """More of the same, where the screen has room for it."""
    page.title = "Hits"
    populations = tallies.by_population
    page.table(
        [
            "population",
            "unamended" if health.unamended else "as frozen",
            "as ruled",
            "on an element",
            "on a page",
            "in doubt",
            "unreviewed",
        ],
        [
            [
                (name or "all", "bold"),
                tally.frozen_text,
                tally.ruled_text,
                (f"● {tally.bases['element']:,}", "green"),
                (f"○ {tally.bases['page']:,}", "yellow"),
                (f"! {tally.doubted_hits:,}", "yellow"),
                f"{tally.hits_by_call[UNREVIEWED]:,}",
            ]
            for name, tally in populations.items()
        ],
        [(Queue("verdict", f"verdict=hit {exactly('population', name)}"), None) for name in populations],
    )
    page.gap()
    caveats = page.store.query("caveat_counts")
    page.table(
        ["caveat", "hits", "others", ""],
        [
            [(row["caveat"], "yellow"), row["hits"], row["others"], (CAVEATS[row["caveat"]], "dim")]
            for row in caveats
        ],
        [(Queue("verdict", f"caveat={row['caveat']}"), None) for row in caveats],
    )


def _next_steps(page: Page) -> None:
    size = page.review.first_look.size
    missing = [table for table in _NEXT_STEPS if not size[table]]
    for table in missing[:2]:
        page.say(_NEXT_STEPS[table], lead=("→ ", "bold cyan"))
    if missing:
        page.say(
            ("This screen follows the files as you save them. Press a to freeze the plan.", "dim"), lead="  "
        )


def _frozen(tally: Tally) -> list[_Number]:
    on_element, on_page = tally.bases["element"], tally.bases["page"]
    firing = tally.page_hits_firing_without_defect
    numbers = {
        _Number(tally.frozen_text, "bold", "verdict=hit"): True,
        _Number(f"● {on_element:,} on an element", "green", "basis=element"): tally.hits,
        _Number(f"○ {on_page:,} on a page only", "yellow", "basis=page"): on_page,
        _Number(
            f"{firing:,} of those also fire without their defect",
            "yellow",
            "basis=page caveat=fires_without_defect",
        ): firing,
        _Number(
            f"! {tally.doubted_hits:,} in doubt", "yellow", "verdict=hit doubted=true"
        ): tally.doubted_hits,
    }
    return [number for number, is_shown in numbers.items() if is_shown]


def _by_call(tally: Tally) -> list[_Number]:
    numbers = [
        _Number(f"{count:,} {call}", "", "verdict=hit call:none")
        if call == UNREVIEWED
        else _Number(
            f"{count:,} {symbols.words(call)}", symbols.call_mark(call)[1], f"verdict=hit call:{call}"
        )
        for call, count in sorted(tally.hits_by_call.items(), key=lambda pair: (pair[0] == UNREVIEWED, pair))
    ]
    if tally.undermined_hits:
        numbers.append(_Number(tally.undermined_text, "red", "verdict=hit call:none as_ruled=miss"))
    return numbers


def _line(page: Page, label: symbols.Mark, numbers: list[_Number]) -> None:
    """A line breaks only between its numbers."""
    text, lead = Text(), Text(label[0].ljust(_LABEL), label[1])
    for number in numbers:
        if text and _LABEL + text.cell_len + len(number.words) + 3 > page.width:
            page.say(text, lead=lead)
            text, lead = Text(), Text(" " * _LABEL)
        link = page.link(Queue(number.kind, number.filter), (number.words, number.style))
        text = Text.assemble(text, (" · " if text else "", "dim"), link)
    page.say(text, lead=lead)
