"""Labels that tell rates apart, and cautions about them, for the terminal and the report."""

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
