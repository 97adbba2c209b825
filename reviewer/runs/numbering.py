"""Gives a run's findings their ids. One that was there before keeps its id."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from reviewer.common.matching import pair, split_address, traits_of
from reviewer.runs.csv_files import spelled
from reviewer.runs.tables import Cells

_LONGEST_NUMBER = 18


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


def number_rows(
    rows: Sequence[Cells], earlier: Sequence[Cells], taken: Collection[str], keep_query: Collection[str] = ()
) -> Numbered:
    """Give each finding without an id that of its earlier self, or else a number above every earlier one.

    The order of those findings makes no difference. `taken` are the ids that the run has elsewhere.
    """
    before = {row["finding_id"]: row for row in earlier}
    own = {at: str(row["finding_id"]) for at, row in enumerate(rows) if row.get("finding_id")}
    reserved = {*own.values(), *taken}
    arriving = sorted((at for at in range(len(rows)) if at not in own), key=lambda at: _order(rows[at]))
    available = [row for id, row in before.items() if id not in reserved]
    kept, rounds = _earlier_selves({at: rows[at] for at in arriving}, available, keep_query)

    free = (id for id in map(str, count(_highest(before) + 1)) if id not in reserved)
    fresh = {at: next(free) for at in arriving if at not in kept}
    place_before = {id: place for place, id in enumerate(before)}
    ids = own | dict(sorted(kept.items(), key=lambda item: place_before[item[1]])) | fresh

    findings: dict[str, Cells] = {id: {**rows[at], "finding_id": id} for at, id in ids.items()}
    for at, lookalike_round in rounds.items():
        findings[ids[at]] = {**findings[ids[at]], "lookalike_round": lookalike_round}
    new = {id: row for id, row in findings.items() if id not in before}
    gone = {id: row for id, row in before.items() if id not in findings}
    return Numbered(findings, new, gone, [ids[at] for at in range(len(rows))])


def _order(row: Cells) -> list[str]:
    place = [spelled(row.get(column)) for column in ("page", "type", "element")]
    rest = [spelled(row.get(column)) for column in ("summary", "snippet", "severity")]
    return [*place, spelled(row.get("line")).zfill(12), *rest, *map(spelled, row.values())]


def _earlier_selves(
    arriving: Mapping[int, Cells], earlier: Iterable[Cells], keep_query: Collection[str]
) -> tuple[dict[int, str], dict[int, str]]:
    """Return the id that each arriving finding had, and any `lookalike_round`, by its position."""
    peers: dict[tuple[str, str], tuple[list[Cells], list[int]]] = defaultdict(lambda: ([], []))
    for row in earlier:
        peers[_peers_of(row)][0].append(row)
    for at, row in arriving.items():
        peers[_peers_of(row)][1].append(at)
    ids, rounds = {}, {}
    for old, positions in peers.values():
        if not old or not positions:
            continue
        # Findings that are equal in all but their line pair off in the order of their lines.
        old.sort(key=lambda row: spelled(row.get("line")).zfill(12))
        positions.sort(key=lambda at: spelled(arriving[at].get("line")).zfill(12))
        later_of, doubtful = pair(
            [traits_of(row, keep_query) for row in old],
            [traits_of(arriving[at], keep_query) for at in positions],
        )
        for former, later in later_of.items():
            ids[positions[later]] = old[former]["finding_id"]
            if old[former].get("lookalike_round"):
                rounds[positions[later]] = old[former]["lookalike_round"]
        following = str(_highest(row.get("lookalike_round") or "" for row in old) + 1)
        rounds |= {positions[later]: following for later in doubtful}
    return ids, rounds


def _highest(numbers: Iterable[str]) -> int:
    return max((int(text) for text in numbers if text.isdecimal() and len(text) < _LONGEST_NUMBER), default=0)


def _peers_of(row: Cells) -> tuple[str, str]:
    """A failed test is that test wherever it fails, and no other."""
    if row["type"] == "test_failed" and row.get("fingerprint"):
        return row["type"], row["fingerprint"]
    return row["type"], split_address(row.get("page") or "")[0]
