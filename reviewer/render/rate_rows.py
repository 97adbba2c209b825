"""What the tables with a row for each rate have in common: their labels, omissions and cautions."""

from collections import Counter
from collections.abc import Callable, Sequence

from reviewer.common.text import one_line
from reviewer.render.table import TableRow, heading
from reviewer.results.rates import Rate
from reviewer.results.survival import named

Group = list[tuple[str, Rate]]


def _defect(rate: Rate) -> str:
    return one_line(rate.defect_id, 80) + (f" · dose {one_line(rate.dose, 30)}" if rate.dose else "")


_PARTS: list[Callable[[Rate], str]] = [
    lambda rate: named(rate.pairing),
    lambda rate: named(rate.population),
    lambda rate: f"replicate {named(rate.replicate)}",
]


def grouped(rates: Sequence[Rate]) -> dict[str, Group]:
    """Rates under headings. A label is the last thing that varies, and its heading has all before it."""
    parts = [_defect, *(part for part in _PARTS if len(set(map(part, rates))) > 1)]
    names = [tuple(part(rate) for part in parts) for rate in rates]
    uses = Counter(names)
    groups: dict[str, Group] = {}
    for name, rate in zip(names, rates, strict=True):
        *heading, label = name if uses[name] == 1 else (*name, one_line(rate.run_id, 80))
        groups.setdefault(" · ".join(heading), []).append((label, rate))
    return groups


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


def rate_cautions(rates: Sequence[Rate]) -> list[str]:
    """Say which rates are of more sessions than reached the defect, and which aren't independent."""

    def defects(applies: Callable[[Rate], bool]) -> str:
        return ", ".join(dict.fromkeys(one_line(rate.defect_id, 80) for rate in rates if applies(rate)))

    cautions = []
    if names := defects(lambda rate: rate.among == "usable" and rate.reached is not None):
        cautions.append(f"Sessions can catch {names} without arriving, so there every usable session counts.")
    if names := defects(lambda rate: rate.among == "arrived"):
        cautions.append(
            f"Sessions can catch {names} without using the element, so there all who arrived count."
        )
    if names := defects(lambda rate: rate.overrules_independence):
        cautions.append(
            f"The study declares its sessions independent, but its archetypes clearly differ on {names}."
            " Those intervals allow for that."
        )
    return cautions
