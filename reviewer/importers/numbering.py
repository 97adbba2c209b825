"""Pairs a run's new findings with its earlier ones, so that each keeps its id and its rulings."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import count
from typing import NamedTuple

from reviewer.common.matching import pair_off, without_counts
from reviewer.importers.scanners.scan import Finding


class Numbered(NamedTuple):
    """`findings` holds them all by id. `gone` has the earlier ones that nothing matched."""

    findings: dict[str, Finding]
    new: dict[str, Finding]
    gone: dict[str, Finding]


class _Entry(NamedTuple):
    """An arriving finding has no id yet."""

    id: str
    finding: Finding


def _place(finding: Finding) -> tuple[str, str, str]:
    return (finding.page, finding.type, finding.element)


# Closest first, so that twins at one place pair off with their own earlier selves.
_LIKENESSES: tuple[Callable[[_Entry], Hashable], ...] = (
    lambda entry: entry.finding,
    lambda entry: (_place(entry.finding), entry.finding.summary, entry.finding.snippet),
    lambda entry: (_place(entry.finding), entry.finding.summary),
    lambda entry: (_place(entry.finding), without_counts(entry.finding.summary), entry.finding.snippet),
    lambda entry: (_place(entry.finding), without_counts(entry.finding.summary)),
)


def number(findings: Iterable[Finding], earlier: Mapping[str, Finding], taken: Collection[str]) -> Numbered:
    """The order of `findings` makes no difference. New ones get numbers above every earlier one."""
    arriving = sorted(findings, key=lambda finding: (_place(finding), finding.line.zfill(12), finding))
    most_at = Counter(map(_place, arriving)) | Counter(map(_place, earlier.values()))

    def lone_place(entry: _Entry) -> Hashable:
        """Alone at its place, a finding is the same one however it is worded."""
        return _place(entry.finding) if most_at[_place(entry.finding)] == 1 else object()

    pairs, gone, unpaired = pair_off(
        [_Entry(*item) for item in earlier.items()],
        [_Entry("", finding) for finding in arriving],
        (*_LIKENESSES, lone_place),
    )
    kept = {before.id: after.finding for before, after in pairs}
    highest = max((int(id) for id in earlier if id.isdecimal() and len(id) < 18), default=0)
    free = (id for id in map(str, count(highest + 1)) if id not in taken and id not in earlier)
    new = {id: entry.finding for id, entry in zip(free, unpaired, strict=False)}
    return Numbered({id: kept[id] for id in earlier if id in kept} | new, new, dict(gone))
