"""What the panels with a row for each rate have in common."""

from collections import Counter
from collections.abc import Callable

from rich.text import Text

from reviewer.render.labels import grouped
from reviewer.render.page import paragraph, spaced
from reviewer.render.table import TableRow, heading
from reviewer.results.rates import Rate
from reviewer.results.statistics import Statistics


class RateRows:
    """The rates that have some figure, and the reasons why the others don't."""

    def __init__(self, statistics: Statistics, why_not: Callable[[Rate], str | None]) -> None:
        self._statistics = statistics
        self._why_not = why_not
        self.rates = [rate for rate in statistics.rates if not why_not(rate)]

    def rows(self, draw: Callable[[Rate], TableRow]) -> list[TableRow]:
        """Under headings, with the label put before each row's cells."""
        rows = []
        for title, group in grouped(self._statistics.rates).items():
            drawn = [(label, draw(rate)) for label, rate in group if not self._why_not(rate)]
            if title and drawn:
                rows.append(heading(title))
            indent = "  " if title else ""
            rows += [row._replace(cells=[indent + label, *row.cells]) for label, row in drawn]
        return rows

    def panel(self, width: int, lead: str, *blocks: list[Text]) -> list[Text]:
        omitted = self._reasons() and f"Verdicts without this figure: {self._reasons()}."
        notes = paragraph(omitted, width) + paragraph(self._statistics.rates_left_out, width)
        return spaced(paragraph(lead, width), *blocks, notes)

    def empty_panel(self, width: int) -> list[Text]:
        return paragraph(
            self._statistics.no_rates or f"No verdict has this figure: {self._reasons()}.", width
        )

    def _reasons(self) -> str:
        reasons = Counter(filter(None, map(self._why_not, self._statistics.rates)))
        return "; ".join(
            f"{count:,} where {why[0].lower()}{why[1:-1]}" for why, count in reasons.most_common()
        )
