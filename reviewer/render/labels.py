"""Short labels that tell rates apart, shared by the terminal's drawings and the report's."""

from collections import Counter
from collections.abc import Callable, Sequence

from reviewer.common.text import one_line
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
