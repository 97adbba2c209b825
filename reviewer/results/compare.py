"""Which detector finds more of the same defects, and how sure that is.

The defect is the unit. One that recurs on many sites or reruns is still one piece of evidence.
"""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.job import Job
from reviewer.common.text import quoted
from reviewer.common.words import fold_title
from reviewer.estimators.clusters import interval_over_units
from reviewer.estimators.intervals import Interval, Share
from reviewer.estimators.paired import LEVEL, Floats, holm, paired_difference, units_needed
from reviewer.results.detectors import DETECTOR_COLUMNS, PAIR_COLUMNS, Detector, FindingCounts, Pair
from reviewer.store.sql import lookup
from reviewer.store.store import Store
from reviewer.study.schema import TABLES

Counts = NDArray[np.int64]
MOST_POPULATIONS = 100
MOST_GROUPS = 200
# Two that tie have no gap to plan for, so the plan is for this one.
_GAP_AFTER_A_TIE = 0.1
_ADDED_UP = (
    "hits",
    "scoreable",
    "on_element",
    "not_scanned",
    "needs_review",
    "in_baseline",
    "unscored",
    "hits_as_ruled",
    "scoreable_as_ruled",
)


class _Cases:
    """Rows of the lookup `compare_cases`, as an array for each column."""

    def __init__(self, columns: dict[str, Counts]) -> None:
        self._columns = columns

    def __getitem__(self, name: str) -> Counts:
        return self._columns[name]

    def where(self, kept: NDArray[Any]) -> "_Cases":
        return _Cases({name: column[kept] for name, column in self._columns.items()})

    def by_defect(self, name: str, defects: int) -> Counts:
        return np.bincount(self["defect"], self[name], defects).astype(np.int64)


class _Entrant(NamedTuple):
    """A population to compare. `number` marks its cases."""

    number: int
    population: str | None
    findings: FindingCounts


@dataclass
class Comparison:
    """The detectors, best first, and each pair of them. `groups` repeats it for each value of `by`."""

    # "detector" where the study says that its populations are detectors, and otherwise "population".
    noun: str
    detectors: list[Detector] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    # The defects that at least one found, of those that at least one was tested on.
    any: Share = field(default_factory=lambda: Share(0, 0))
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
        noun = "detector" if ruled.settings.analysis.populations == "detectors" else "population"
        column = None if by is None else _defect_column(ruled, by)
        ruled.prepare_calls()
        with job.watching(ruled.cursor):
            job.step("Counting hits", 0)
            entrants = [
                _Entrant(row.pop("detector"), row.pop("population"), FindingCounts(**row))
                for row in ruled.query("compare_detectors")
            ]
            if len(entrants) > MOST_POPULATIONS:
                too_many = (
                    f"There are {len(entrants):,} {noun}s, and at most {MOST_POPULATIONS} can be compared."
                )
                return cls(noun, why_none=too_many, too_many=too_many)
            columns = ruled.cursor.execute(lookup("compare_cases")).fetchnumpy()
        cases = _Cases({name: np.asarray(values, np.int64) for name, values in columns.items()})
        whole = _compare(noun, entrants, cases, job)
        if column is not None:
            whole.by = column
            unsplit = [entrant._replace(findings=FindingCounts()) for entrant in entrants]
            for value, defects in _groups(ruled, column).items():
                whole.groups[value] = _compare(
                    noun, unsplit, cases.where(np.isin(cases["defect"], defects)), job
                )
        return whole

    @property
    def recurs(self) -> bool:
        """Whether some detector met a defect more than once, on several sites or in reruns."""
        return any(detector.scoreable > detector.defects for detector in self.detectors)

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


def _defect_column(store: Store, wanted: str) -> str:
    names = [column.name for column in TABLES["defects"].columns] + store.extra_columns("defects")
    if wanted in names:
        return wanted
    alike = [name for name in names if fold_title(name) == fold_title(wanted)]
    if len(alike) != 1:
        raise ReviewerError(f"The defects have no column {quoted(wanted)}. {suggestion(wanted, names)}")
    return alike[0]


def _groups(store: Store, column: str) -> dict[str | None, list[int]]:
    groups: dict[str | None, list[int]] = {}
    for row in store.query("compare_groups", name=column):
        groups.setdefault(row["value"], []).append(row["defect"])
    if len(groups) > MOST_GROUPS:
        raise ReviewerError(
            f"The column {quoted(column)} has {len(groups):,} values, and a comparison can be split into at"
            f" most {MOST_GROUPS} groups. Choose a column that many defects share, such as a category."
        )
    return groups


def _compare(noun: str, entrants: list[_Entrant], cases: _Cases, job: Job) -> Comparison:
    defects = int(cases["defect"].max(initial=0)) + 1
    own = {entrant.population: cases.where(cases["detector"] == entrant.number) for entrant in entrants}
    finders, testers = np.zeros(defects, np.int64), np.zeros(defects, np.int64)
    for its in own.values():
        finders += its.by_defect("hits", defects) > 0
        testers += its.by_defect("scoreable", defects) > 0
    detectors = [_detector(entrant, own[entrant.population], finders, testers) for entrant in entrants]
    detectors.sort(key=lambda detector: (detector.rate is None, -(detector.rate or 0), -detector.hits))

    scored = {population: its.where(its["scoreable"] > 0) for population, its in own.items()}
    opponents = list(combinations((detector.population for detector in detectors), 2))
    family = sum(len(np.intersect1d(scored[a]["case"], scored[b]["case"])) > 0 for a, b in opponents)
    pairs = []
    for number, (a, b) in enumerate(opponents):
        job.step("Comparing pairs", number / len(opponents))
        pairs.append(_pair(Pair(a, b), scored[a], scored[b], family))
    _correct([pair for pair in pairs if pair.defects])
    found = Share(int((finders > 0).sum()), int((testers > 0).sum()))
    return Comparison(noun, detectors, pairs, found, None if family else _why_no_pair(noun, len(detectors)))


def _detector(entrant: _Entrant, cases: _Cases, finders: Counts, testers: Counts) -> Detector:
    def interval(hits_name: str, scoreable_name: str) -> Interval | None:
        hits, scoreable = (
            cases.by_defect(name, len(finders)).tolist() for name in (hits_name, scoreable_name)
        )
        return interval_over_units(
            [Share(*counts) for counts in zip(hits, scoreable, strict=True) if counts[1]]
        )

    only = (cases.by_defect("hits", len(finders)) > 0) & (finders == 1)
    return Detector(
        population=entrant.population,
        interval=interval("hits", "scoreable"),
        interval_as_ruled=interval("hits_as_ruled", "scoreable_as_ruled"),
        defects=int(np.count_nonzero(cases.by_defect("scoreable", len(finders)))),
        only=int(only.sum()),
        only_tested=int((only & (testers == 1)).sum()),
        findings=entrant.findings,
        **{name: int(cases[name].sum()) for name in _ADDED_UP},
    )


def _pair(pair: Pair, a: _Cases, b: _Cases, family: int) -> Pair:
    """Fill in a pair's figures from the cases that both were scored on. `family` pairs are tested in all."""
    _, in_a, in_b = np.intersect1d(a["case"], b["case"], assume_unique=True, return_indices=True)
    if not len(in_a):
        return pair
    _, defect, cases = np.unique(a["defect"][in_a], return_inverse=True, return_counts=True)
    share_a: Floats = np.bincount(defect, (a["hits"] / a["scoreable"])[in_a]) / cases
    share_b: Floats = np.bincount(defect, (b["hits"] / b["scoreable"])[in_b]) / cases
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


def _why_no_pair(noun: str, count: int) -> str:
    if count == 0:
        return "No run has a defect in it yet, so there is nothing to compare."
    if count == 1:
        return f"There is only one {noun}. To compare two, give their runs different populations."
    return (
        f"No two {noun}s were scored on the same defect in the same pairing, so no pair can be compared."
        " Runs on the same site or task need the same pairing."
    )
