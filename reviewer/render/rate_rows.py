"""What the tables with a row for each rate have in common."""

from collections import Counter
from collections.abc import Callable, Sequence

from reviewer.render.labels import grouped
from reviewer.render.table import TableRow, heading
from reviewer.results.rates import Rate


class RateRows:
    """The rates that have some figure. `omitted` says why the others don't."""

    def __init__(
        self, rates: Sequence[Rate], why_not: Callable[[Rate], str | None] = lambda rate: None
    ) -> None:
        self._all = rates
        self._why_not = why_not
        self.rates = [rate for rate in rates if not why_not(rate)]
        reasons = Counter(filter(None, map(why_not, rates))).most_common()
        counted = "; ".join(f"{count:,} where {why[0].lower()}{why[1:-1]}" for why, count in reasons)
        self.omitted = counted and f"Verdicts without this figure: {counted}."

    def rows(self, draw: Callable[[Rate], TableRow]) -> list[TableRow]:
        """Under headings, with the label put before each row's cells."""
        rows = []
        for title, group in grouped(self._all).items():
            drawn = [(label, draw(rate)) for label, rate in group if not self._why_not(rate)]
            if title and drawn:
                rows.append(heading(title))
            indent = "  " if title else ""
            rows += [row._replace(cells=[indent + label, *row.cells]) for label, row in drawn]
        return rows
