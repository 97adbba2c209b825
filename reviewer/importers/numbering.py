"""Pairs a run's new findings with its earlier ones, so that each keeps its id and its rulings."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from reviewer.common.matching import pair_off, without_counts
from reviewer.importers.run_draft import spelled
from reviewer.importers.run_tables import Cells
from reviewer.importers.scanners.scan import Finding


class NumberedScan(NamedTuple):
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


def number(
    findings: Iterable[Finding], earlier: Mapping[str, Finding], taken: Collection[str]
) -> NumberedScan:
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
    return NumberedScan({id: kept[id] for id in earlier if id in kept} | new, new, dict(gone))


class Numbered(NamedTuple):
    """A run's findings by id, with the new ones and the earlier ones that are gone.

    `ids` has the id of each finding, in the order in which they were given.
    """

    findings: dict[str, Cells]
    new: dict[str, Cells]
    gone: dict[str, Cells]
    ids: list[str]

    def joined(self, other: "Numbered") -> "Numbered":
        """Put two parts of a run together."""
        return Numbered(
            self.findings | other.findings, self.new | other.new, self.gone | other.gone, self.ids + other.ids
        )


def _finding(row: Cells) -> Finding:
    return Finding(*(spelled(row.get(column)) for column in Finding._fields))


def number_rows(rows: Sequence[Cells], earlier: Sequence[Cells], taken: Collection[str]) -> Numbered:
    """Give each finding without an id that of its earlier self, or else a new one."""
    before = {row["finding_id"]: row for row in earlier}
    own_ids = {str(row["finding_id"]) for row in rows if row.get("finding_id")}
    reserved = own_ids | set(taken)
    numbered = number(
        [_finding(row) for row in rows if not row.get("finding_id")],
        {id: _finding(row) for id, row in before.items() if id not in reserved},
        reserved,
    )
    waiting: dict[Finding, list[str]] = {}
    for id, finding in numbered.findings.items():
        waiting.setdefault(finding, []).append(id)
    ids = [str(row.get("finding_id") or waiting[_finding(row)].pop(0)) for row in rows]
    by_id: dict[str, Cells] = {id: {**row, "finding_id": id} for id, row in zip(ids, rows, strict=True)}
    findings = {id: by_id[id] for id in (*(id for id in ids if id in own_ids), *numbered.findings)}
    new = {id: row for id, row in findings.items() if id not in before}
    return Numbered(findings, new, {id: row for id, row in before.items() if id not in findings}, ids)
