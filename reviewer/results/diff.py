"""What is new, gone or changed between two states of a study.

A finding is known by its run, type, page and element, never by its id.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewer.common.matching import pair_off, without_counts
from reviewer.rulings.anchors import describe_verdict
from reviewer.store.store import Row

_PLACE = ("run_id", "type", "page", "element")
_DETAILS = ("summary", "affected", "evidence", "class")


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
            return side and {key: side[key] for key in ("finding_id", "summary", "affected", "class")}

        named = {key: self.finding[key] for key in ("run_id", "finding_id", *_PLACE[1:])}
        return named | {"differs_in": self.differs_in, "before": own(self.before), "after": own(self.after)}


def state_of(change: VerdictChange | FindingChange) -> str:
    return "new" if change.before is None else "gone" if change.after is None else "changed"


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
    """Given the rows of the query `compared_verdicts` for each state."""
    old, new = (
        {(row["run_id"], row["defect_id"]): {key: row[key] for key in ("verdict", "basis")} for row in rows}
        for rows in (before, after)
    )
    return [
        VerdictChange(*key, old.get(key), new.get(key)) for key in new | old if old.get(key) != new.get(key)
    ]


def finding_changes(unmatched: Iterable[Row]) -> list[FindingChange]:
    """Given the rows of the query `compared_findings`: those with no exact match on the other side."""
    places: dict[Hashable, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for row in unmatched:
        places[tuple(row[key] for key in _PLACE)][row["is_now"]].append(row)
    changes = (change for old, new in places.values() for change in _paired(old, new))
    return sorted(changes, key=lambda change: (change.finding["run_id"], change.finding["finding"]))


# From the strictest to the loosest. A new message altogether only pairs findings that have no twins.
_LIKENESSES: tuple[Callable[[Row], Hashable], ...] = (
    lambda row: (row["summary"], row["evidence"]),
    lambda row: row["summary"],
    lambda row: (without_counts(row["summary"] or ""), row["finding_id"]),
    lambda row: without_counts(row["summary"] or ""),
    lambda row: row["is_now"] if row["twins"] else None,
)


def _paired(old: list[Row], new: list[Row]) -> list[FindingChange]:
    pairs, gone, added = pair_off(old, new, _LIKENESSES)
    sides = [*pairs, *((row, None) for row in gone), *((None, row) for row in added)]
    return [FindingChange(before, after) for before, after in sides]
