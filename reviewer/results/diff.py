"""What is new, gone or changed between two states of a study.

A finding is known by what the matcher makes of it, never by its id.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewer.common.matching import NO_EVIDENCE, Traits, pair, traits_of
from reviewer.rulings.anchors import describe_verdict
from reviewer.store.store import Row

_PLACE = ("run_id", "type", "page", "element")
_DETAILS = ("summary", "affected", "evidence", "class", "element", "snippet", "certainty")


class VerdictChange(NamedTuple):
    """Each side has `verdict` and `basis`; it is None for a verdict that is new, or gone."""

    run_id: str
    defect_id: str
    before: Row | None
    after: Row | None

    def described(self) -> tuple[str, ...]:
        return tuple(describe_verdict(side) if side else "none" for side in (self.before, self.after))

    def as_json(self) -> dict[str, Any]:
        return self._asdict()


class FindingChange(NamedTuple):
    before: Row | None
    after: Row | None

    @property
    def finding(self) -> Row:
        """As it is now, or as it last was."""
        return self.after or self.before or {}

    @property
    def differs_in(self) -> list[str]:
        before, after = self
        return [key for key in _DETAILS if before[key] != after[key]] if before and after else []

    def as_json(self) -> dict[str, Any]:
        def own(side: Row | None) -> Row | None:
            return side and {
                key: side[key] for key in ("finding_id", "summary", "affected", "class", "element")
            }

        named = {key: self.finding[key] for key in ("run_id", "finding_id", *_PLACE[1:])}
        return named | {"differs_in": self.differs_in, "before": own(self.before), "after": own(self.after)}


def state_of(change: VerdictChange | FindingChange) -> str:
    """Say whether it is new, gone or changed."""
    if change.before is None:
        return "new"
    return "gone" if change.after is None else "changed"


@dataclass(frozen=True)
class Comparison:
    commit: str
    findings: list[FindingChange]
    verdicts: list[VerdictChange]

    def as_json(self) -> dict[str, Any]:
        def grouped(changes: Iterable[VerdictChange | FindingChange]) -> dict[str, list[Row]]:
            groups: dict[str, list[Row]] = {"new": [], "gone": [], "changed": []}
            for change in changes:
                groups[state_of(change)].append(change.as_json())
            return groups

        return {"commit": self.commit, "findings": grouped(self.findings), "verdicts": grouped(self.verdicts)}


def verdict_changes(before: Iterable[Row], after: Iterable[Row]) -> list[VerdictChange]:
    """List the verdicts that differ, given the rows of the query `compared_verdicts` for each state."""
    old, new = (
        {(row["run_id"], row["defect_id"]): {key: row[key] for key in ("verdict", "basis")} for row in rows}
        for rows in (before, after)
    )
    return [
        VerdictChange(*key, old.get(key), new.get(key)) for key in new | old if old.get(key) != new.get(key)
    ]


def finding_changes(rows: Iterable[Row], keep_query: Collection[str] = ()) -> list[FindingChange]:
    """List the findings that differ, given the rows of the query `compared_findings`."""
    peers: dict[tuple[str, str, str | None], tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for row in rows:
        old, new = peers[row["run_id"], row["type"], row["page"]]
        (new if row["is_now"] else old).append(row)
    changes = (change for old, new in peers.values() for change in _changes(old, new, keep_query))
    return sorted(changes, key=lambda change: (change.finding["run_id"], change.finding["finding"]))


def _changes(old: list[Row], new: list[Row], keep_query: Collection[str]) -> Iterator[FindingChange]:
    def traits(row: Row) -> Traits:
        evidence = NO_EVIDENCE if row["evidence"] is None else str(row["evidence"])
        return traits_of(row | {"page": row["written"]}, keep_query, evidence)

    pairs = pair(list(map(traits, old)), list(map(traits, new))).later_of
    for position, before in enumerate(old):
        change = FindingChange(before, new[pairs[position]] if position in pairs else None)
        if change.after is None or change.differs_in:
            yield change
    paired = set(pairs.values())
    yield from (FindingChange(None, after) for position, after in enumerate(new) if position not in paired)
