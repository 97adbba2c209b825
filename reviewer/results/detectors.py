"""What a comparison says of one detector, and of a pair of them. A detector is a population."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewer.estimators.intervals import Interval
from reviewer.results.answer import ANSWER_COLUMNS, DetectorAnswer

# The keys of a detector and of a pair in JSON, CSV and frames, with their types. A list is an interval.
DETECTOR_COLUMNS: dict[str, type] = {
    "population": str,
    "hits": int,
    "scoreable": int,
    "rate": float,
    "interval": list,
    **dict.fromkeys(("on_element", "not_scanned", "needs_review", "in_baseline", "unscored"), int),
    **dict.fromkeys(("defects", "only", "hits_as_ruled", "scoreable_as_ruled"), int),
    "rate_as_ruled": float,
    "interval_as_ruled": list,
    **dict.fromkeys(("false_positives", "unchecked", "controls", "control_findings"), int),
    **dict.fromkeys(("called_real", "called_false", "undecided", "uncalled"), int),
    "precision": float,
    "side_effects": int,
    **ANSWER_COLUMNS,
}
PAIR_COLUMNS: dict[str, type] = {
    "a": str,
    "b": str,
    **dict.fromkeys(("defects", "only_a", "only_b", "a_better", "b_better"), int),
    "difference": float,
    "interval": list,
    "p": float,
    "p_holm": float,
    "told_apart": bool,
    "defects_needed": int,
    "defects_needed_alone": int,
    "needed_for": float,
}


class FindingCounts(NamedTuple):
    """A detector's findings. They belong to no defect, so a group of defects has none of these counts."""

    # None without a control: its findings away from a defect are then `unchecked`.
    false_positives: int | None = None
    unchecked: int | None = None
    controls: int | None = None
    control_findings: int | None = None
    # Called confirmed or pre-existing; a false alarm; unsure or disputed; and not called at all.
    called_real: int | None = None
    called_false: int | None = None
    undecided: int | None = None
    uncalled: int | None = None
    side_effects: int | None = None


@dataclass
class Detector:
    """One population's record. The counts are of verdicts, except `defects` and `only`."""

    population: str | None
    answer: DetectorAnswer
    hits: int
    scoreable: int
    interval: Interval | None
    on_element: int
    not_scanned: int
    needs_review: int
    # Hits that its controls have too, on fewer sessions.
    in_baseline: int
    # Verdicts that are neither a hit nor a miss. Those not scanned are among them.
    unscored: int
    hits_as_ruled: int
    scoreable_as_ruled: int
    interval_as_ruled: Interval | None
    # The defects on which it has a hit or a miss, and those that it noticed and no other did.
    defects: int
    only: int
    # Those of `only` on which no other was tested.
    only_tested: int
    findings: FindingCounts

    @property
    def rate(self) -> float | None:
        return self.hits / self.scoreable if self.scoreable else None

    @property
    def rate_as_ruled(self) -> float | None:
        return self.hits_as_ruled / self.scoreable_as_ruled if self.scoreable_as_ruled else None

    @property
    def false_positives(self) -> int | None:
        return self.findings.false_positives

    @property
    def control_findings(self) -> int | None:
        return self.findings.control_findings

    @property
    def uncalled(self) -> int | None:
        return self.findings.uncalled

    @property
    def precision(self) -> float | None:
        """The share of real problems among the findings that were called either real or a false alarm."""
        real, false = self.findings.called_real or 0, self.findings.called_false or 0
        return real / (real + false) if real + false else None

    def as_json(self) -> dict[str, Any]:
        borrowed = self.findings._asdict() | self.answer.as_json()
        record = {
            name: borrowed[name] if name in borrowed else getattr(self, name) for name in DETECTOR_COLUMNS
        }
        return {name: list(cell) if isinstance(cell, Interval) else cell for name, cell in record.items()}


@dataclass
class Pair:
    """Two detectors on the defects that both were tested on. `a` ranks higher, and counts are of defects.

    Where they share no defect, the figures are None.
    """

    a: str | None
    b: str | None
    defects: int = 0
    # Noticed by one somewhere, and by the other nowhere.
    only_a: int = 0
    only_b: int = 0
    # Noticed more often by one than by the other. The same as above, unless a defect recurs.
    a_better: int = 0
    b_better: int = 0
    difference: float | None = None
    interval: Interval | None = None
    p: float | None = None
    p_holm: float | None = None
    told_apart: bool = False
    # Where they can't be told apart: about how many defects would show a true gap of `needed_for`, in
    # this same comparison and in a study of these two alone.
    defects_needed: int | None = None
    defects_needed_alone: int | None = None
    needed_for: float | None = None

    @property
    def ahead_and_behind(self) -> tuple[str | None, str | None]:
        """On the defects that they share, `b` can be ahead of `a`."""
        if (self.difference or 0) < 0:
            return self.b, self.a
        return self.a, self.b

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"interval": self.interval and list(self.interval)}
