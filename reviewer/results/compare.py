"""Which detector notices more of the same defects, and how sure that is.

The defect is the unit. One that recurs on many sites or reruns is still one piece of evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.job import Job
from reviewer.common.sequences import group_by
from reviewer.common.text import quoted
from reviewer.common.words import fold_title
from reviewer.estimators.clusters import interval_over_units
from reviewer.estimators.intervals import Interval, Share
from reviewer.estimators.paired import LEVEL, Floats, holm, paired_difference, units_needed
from reviewer.results.answer import Answer, DefectAnswer, DetectorAnswer, Figures, defect_answers
from reviewer.results.detectors import DETECTOR_COLUMNS, PAIR_COLUMNS, Detector, Pair
from reviewer.store.sql import lookup
from reviewer.store.store import Row, Store
from reviewer.study.domain import Defect
from reviewer.study.schema import TABLES

MOST_POPULATIONS = 100
MOST_GROUPS = 200
_OUR_COLUMNS = [column.name for column in TABLES["defects"].columns]
# Two that tie have no gap to plan for, so the plan is for this one.
_GAP_AFTER_A_TIE = 0.1
# The rows of a lookup that starts with a `detector` and a `defect`, as an array with a field for each column.
_Rows = NDArray[Any]


class _Entrant(NamedTuple):
    """A population to compare, with its rows of `compare_cases` and of `compare_hits`."""

    cases: _Rows
    hits: _Rows
    findings: Row

    def on(self, defects: list[int]) -> "_Entrant":
        cases, hits = (rows[np.isin(rows["defect"], defects)] for rows in (self.cases, self.hits))
        return _Entrant(cases, hits, {})


@dataclass
class Comparison:
    """The detectors, best first, and each pair of them. `groups` repeats it for each value of `by`.

    Samples of one detector are in the order of their runs, and have no pairs.
    """

    answer: Answer
    detectors: list[Detector] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    # The defects that at least one noticed, of those at which at least one had a fair try.
    any: Share = field(default_factory=lambda: Share(0, 0))
    # The defects that the only one to be tried on them noticed.
    unopposed: int = 0
    # Why there is no pair to compare.
    why_none: str | None = None
    # Set where the study is past the limit, and so not even the detectors are listed.
    too_many: str | None = None
    by: str | None = None
    groups: "dict[str | None, Comparison]" = field(default_factory=dict)

    @classmethod
    def of(cls, ruled: Store, by: str | None = None, job: Job | None = None) -> "Comparison":
        """Compare the populations of a store that has its calls."""
        job = job or Job()
        column = None if by is None else _defect_column(ruled, by)
        with job.watching(ruled.cursor):
            job.step("Counting hits", 0)
            answer = Answer.of(ruled)
            if (count := len(answer.populations)) > MOST_POPULATIONS:
                too_many = f"There are {count:,} populations, and at most {MOST_POPULATIONS} can be compared."
                return cls(answer, why_none=too_many, too_many=too_many)
            cases, hits = _rows(ruled, "compare_cases"), _rows(ruled, "compare_hits")
            entrants = {}
            for row in ruled.query("compare_detectors"):
                number, population = row.pop("detector"), row.pop("population")
                own = cases[cases["detector"] == number], hits[hits["detector"] == number]
                entrants[population] = _Entrant(*own, row)
        whole = _compare(answer, entrants, job)
        if column is not None:
            whole.by = column
            for value, defects, part in _split(ruled, answer, column):
                own_entrants = {name: entrant.on(defects) for name, entrant in entrants.items()}
                whole.groups[value] = _compare(part, own_entrants, job)
        return whole

    def within_limits(self) -> "Comparison":
        """Return this comparison, or refuse if the study has too many populations for one."""
        if self.too_many:
            raise ReviewerError(self.too_many)
        return self

    def columns(self, of_pairs: bool) -> dict[str, type]:
        """Give the keys of `records`, with their types."""
        columns = PAIR_COLUMNS if of_pairs else DETECTOR_COLUMNS
        return columns if self.by is None else {"group": str} | columns

    def records(self, of_pairs: bool) -> "list[dict[str, Any]]":
        """List the detectors or the pairs as in JSON. If it is split, list each group's, under `group`."""
        if self.by is None:
            return [item.as_json() for item in (self.pairs if of_pairs else self.detectors)]
        return [
            {"group": value} | record
            for value, group in self.groups.items()
            for record in group.records(of_pairs)
        ]

    def as_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {
            "detectors": [detector.as_json() for detector in self.detectors],
            "pairs": [pair.as_json() for pair in self.pairs],
            "any": self.any.caught,
            "defects": self.any.n,
        }
        if self.by is not None:
            document["by"] = self.by
            document["groups"] = [{"value": value} | group.as_json() for value, group in self.groups.items()]
        return document


def _rows(store: Store, name: str) -> _Rows:
    columns = store.cursor.execute(lookup(name)).fetchnumpy()
    fields = [(name, cells.dtype) for name, cells in columns.items()]
    return np.asarray(np.rec.fromarrays(list(columns.values()), fields))


def _defect_column(store: Store, wanted: str) -> str:
    names = [*_OUR_COLUMNS, *store.other_columns("defects")]
    if wanted in names:
        return wanted
    alike = [name for name in names if fold_title(name) == fold_title(wanted)]
    if len(alike) != 1:
        raise ReviewerError(f"The defects have no column {quoted(wanted)}. {suggestion(wanted, names)}")
    return alike[0]


def defects_by(store: Store, column: str) -> dict[str | None, list[Defect]]:
    """Group the defects by a column, which may be one of the user's own. An empty cell is None."""

    def cell(defect: Mapping[str, Any]) -> str | None:
        value = (defect if column in _OUR_COLUMNS else defect["extra"] or {}).get(column)
        if isinstance(value, bool):
            return str(value).lower()
        return ("; ".join(value) if isinstance(value, list) else value) or None

    return group_by(store.defects(), cell)


def _split(store: Store, answer: Answer, column: str) -> Iterator[tuple[str | None, list[int], Answer]]:
    """Give each value of a column, with the positions of its defects and their answer."""
    groups = defects_by(store, column)
    if len(groups) > MOST_GROUPS:
        raise ReviewerError(
            f"The column {quoted(column)} has {len(groups):,} values, and a comparison can be split into at"
            f" most {MOST_GROUPS} groups. Choose a column that many defects share, such as a category."
        )
    group_of = {defect["defect_id"]: value for value, defects in groups.items() for defect in defects}
    parts: dict[tuple[str | None, bool, str | None], list[DefectAnswer]] = defaultdict(list)
    for pooled in (False, True):
        for one in defect_answers(store, pooled):
            parts[group_of[one.defect_id], pooled, one.population].append(one)

    def within(value: str | None, whole: DetectorAnswer) -> DetectorAnswer:
        own = parts[value, whole.pooled, whole.population]
        ruled, frozen = Figures.total(one.ruled for one in own), Figures.total(one.frozen for one in own)
        return replace(whole, ruled=ruled, frozen=frozen)

    for value, defects in groups.items():
        populations = [within(value, one) for one in answer.populations]
        part = replace(answer, populations=populations, whole=within(value, answer.whole))
        yield value, [defect["position"] for defect in defects], part


def _compare(answer: Answer, entrants: dict[str | None, _Entrant], job: Job) -> Comparison:
    finders: Counter[int] = Counter()
    testers: Counter[int] = Counter()
    for entrant in entrants.values():
        finders.update(_noticed_defects(entrant.cases))
        testers.update(set(entrant.cases["defect"].tolist()))
    in_order = answer.detectors if answer.rivals else answer.populations
    detectors = [_detector(one, entrants[one.population], finders) for one in in_order]

    opponents = list(combinations((one.population for one in in_order if answer.rivals), 2))
    shared = {(a, b): _shared(entrants[a].cases, entrants[b].cases) for a, b in opponents}
    family = sum(len(of_a) > 0 for of_a, _ in shared.values())
    pairs = []
    for number, (a, b) in enumerate(opponents):
        job.step("Comparing pairs", number / len(opponents))
        pairs.append(_pair(Pair(a, b), *shared[a, b], family))
    _correct([pair for pair in pairs if pair.defects])
    unopposed = sum(testers[defect] == 1 for defect in finders)
    why_none = None if family else _why_no_pair(answer)
    return Comparison(answer, detectors, pairs, Share(len(finders), len(testers)), unopposed, why_none)


def _noticed_defects(cases: _Rows) -> set[int]:
    return set(cases["defect"][cases["noticed"] > 0].tolist())


def _detector(answer: DetectorAnswer, entrant: _Entrant, finders: Counter[int]) -> Detector:
    counts = entrant.hits

    def interval(hits: str, scoreable: str) -> Interval | None:
        shares = map(Share, counts[hits].tolist(), counts[scoreable].tolist())
        return interval_over_units([share for share in shares if share.n])

    return Detector(
        population=answer.population,
        answer=answer,
        interval=interval("hits", "scoreable"),
        interval_as_ruled=interval("hits_as_ruled", "scoreable_as_ruled"),
        defects=int(np.count_nonzero(counts["scoreable"])),
        only=sum(finders[defect] == 1 for defect in _noticed_defects(entrant.cases)),
        **entrant.findings,
        **{name: int(counts[name].sum()) for name in (counts.dtype.names or ())[2:]},
    )


def _shared(a: _Rows, b: _Rows) -> tuple[Floats, Floats]:
    """Give the share of each defect that each of two noticed, in the pairings that they have in common.

    Two that have none in common are paired by defect.
    """
    for key in ("case", "defect"):
        in_a, in_b = np.isin(a[key], b[key]), np.isin(b[key], a[key])
        if in_a.any():
            break

    def by_defect(cases: _Rows, kept: NDArray[np.bool_]) -> Floats:
        _, defect, sizes = np.unique(cases["defect"][kept], return_inverse=True, return_counts=True)
        shares: Floats = np.bincount(defect, cases["noticed"][kept]) / sizes
        return shares

    return by_defect(a, in_a), by_defect(b, in_b)


def _pair(pair: Pair, share_a: Floats, share_b: Floats, family: int) -> Pair:
    """Fill in a pair's figures from its shares of each defect. `family` pairs are tested in all."""
    if not len(share_a):
        return pair
    differences = np.round(share_a - share_b, 15)
    differences[np.abs(differences) < 1e-12] = 0
    pair.defects = len(differences)
    pair.only_a = int(((share_a > 0) & (share_b == 0)).sum())
    pair.only_b = int(((share_b > 0) & (share_a == 0)).sum())
    pair.a_better, pair.b_better = int((differences > 0).sum()), int((differences < 0).sum())
    pair.difference, pair.interval, pair.p = paired_difference(differences)
    pair.needed_for = abs(pair.difference) or _GAP_AFTER_A_TIE
    pair.defects_needed = units_needed(differences, pair.needed_for, LEVEL / family)
    pair.defects_needed_alone = units_needed(differences, pair.needed_for, LEVEL)
    return pair


def _correct(pairs: list[Pair]) -> None:
    corrected = holm([pair.p for pair in pairs if pair.p is not None])
    for pair, p_holm in zip(pairs, corrected, strict=True):
        pair.p_holm = p_holm
        # One that is slightly ahead on many defects can still be level overall, if it is far behind on a few.
        pair.told_apart = p_holm < LEVEL and pair.interval is not None and pair.interval.leaves_out_zero
        if pair.told_apart:
            pair.defects_needed = pair.defects_needed_alone = pair.needed_for = None


def _why_no_pair(answer: Answer) -> str:
    if not answer.populations:
        return "No run has a defect in it yet, so there is nothing to compare."
    if answer.is_pooled:
        return "The populations are samples of one detector, so they aren't compared as rivals."
    if not answer.rivals:
        return "There is only one detector. To compare two, give their runs different populations."
    return "No two detectors had a fair try at the same defect, so no pair can be compared."
