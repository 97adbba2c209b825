"""The detectors in order of their hit rates, small enough to lead the Overview."""

from math import ceil

from rich.cells import cell_len
from rich.text import Text

from reviewer.common.text import one_line
from reviewer.render.cutting import Shortener
from reviewer.results.tally import Tallies, Tally
from reviewer.store.filters import exactly
from reviewer.tui import symbols
from reviewer.tui.pages.links import Queue
from reviewer.tui.pages.page import StudyPage

_MOST_LINES = 4
_LONGEST_NAME = 24
_LONGEST_BAR, _SHORTEST_BAR = 30, 5
_GAP = "  "


def ranked(tallies: Tallies) -> list[tuple[str | None, Tally]]:
    """Return each population with its tally, the highest hit rate first."""
    return sorted(tallies.by_population.items(), key=lambda pair: (-_rate(pair[1]), pair[0] or ""))


def _rate(tally: Tally) -> float:
    return tally.hits / tally.scoreable if tally.scoreable else -1


def write_ranking(page: StudyPage, tallies: Tallies) -> None:
    """Add the ranking in a few lines, reading down each column. Each detector opens its hits."""
    detectors = ranked(tallies)
    totals = {tally.scoreable for _, tally in detectors}
    by = f"by hits in {min(totals):,}" if len(totals) == 1 else "by hit rate, on unequal tests"
    where = (" Statistics (5) says how sure that is.", "dim")
    page.say((f"{len(detectors):,} detectors", "bold"), f", {by}.", where)

    names = [one_line(name or "unnamed") for name, _ in detectors]
    name_width = min(_LONGEST_NAME, max(map(cell_len, names)))
    counts = [f"{t.hits:,}" if len(totals) == 1 else f"{t.hits:,}/{t.scoreable:,}" for _, t in detectors]
    count_width = max(map(len, counts))
    rates = [f"{_rate(tally):.0%}" if tally.scoreable else "–" for _, tally in detectors]
    rate_width = max(map(len, rates))
    entry_width = name_width + count_width + rate_width + 2 + len(_GAP)
    room = page.width + len(_GAP)
    across = max(1, min(ceil(len(detectors) / _MOST_LINES), room // entry_width))
    down = ceil(len(detectors) / across)
    if down > _MOST_LINES + 1:
        down = _MOST_LINES  # The next line counts the rest.
    bar_width = min(_LONGEST_BAR, room // across - entry_width - 1)
    shorten = Shortener(names, name_width)

    def entry(number: int) -> Text:
        population, tally = detectors[number]
        text = Text.assemble(
            symbols.fitted(shorten(names[number]).plain, name_width),
            f" {counts[number]:>{count_width}} ",
            (f"{rates[number]:>{rate_width}}", "bold"),
        )
        if bar_width >= _SHORTEST_BAR:
            text.append(" ").append_text(_bar(tally, bar_width))
        return page.link(Queue("verdict", f"verdict=hit {exactly('population', population)}"), text)

    shown = min(len(detectors), across * down)
    for line in range(down):
        page.lines.append(Text(_GAP).join(entry(number) for number in range(line, shown, down)))
    if shown < len(detectors):
        page.say((f"and {len(detectors) - shown:,} more, in Statistics", "dim"))


def _bar(tally: Tally, width: int) -> Text:
    """Draw the hits on an element, then those on a page only, then the misses."""
    scale = width / max(1, tally.scoreable)
    on_element, hits = round(tally.bases["element"] * scale), round(tally.hits * scale)
    return Text.assemble(
        ("●" * on_element, "green"), ("○" * (hits - on_element), "yellow"), ("·" * (width - hits), "dim")
    )
