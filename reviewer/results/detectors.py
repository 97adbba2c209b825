"""What a comparison says of one detector, and of a pair of them. A detector is a population."""

from dataclasses import asdict, dataclass, field
from typing import Any, get_args, get_type_hints

from reviewer.estimators.intervals import Interval
from reviewer.results.answer import ANSWER_COLUMNS, DetectorAnswer


@dataclass(kw_only=True)
class Detector:
    """One population's record, in the order of its keys in JSON. The first counts are of verdicts."""

    population: str | None
    hits: int
    scoreable: int
    rate: float | None = field(init=False)
    interval: Interval | None
    on_element: int
    not_scanned: int
    needs_review: int
    # Hits that its controls have too, on fewer sessions.
    in_baseline: int
    # Verdicts that are neither a hit nor a miss. Those not scanned are among them.
    unscored: int
    # The defects on which it has a hit or a miss, and those that it noticed and no other did.
    defects: int
    only: int
    hits_as_ruled: int
    scoreable_as_ruled: int
    rate_as_ruled: float | None = field(init=False)
    interval_as_ruled: Interval | None
    # Findings belong to no defect, so a group of defects has none of these counts. Without a control there
    # are no false positives either: findings away from a defect are then `unchecked`.
    false_positives: int | None = None
    unchecked: int | None = None
    controls: int | None = None
    control_findings: int | None = None
    # Called confirmed or pre-existing; a false alarm; unsure or disputed; and not called at all.
    called_real: int | None = None
    called_false: int | None = None
    undecided: int | None = None
    uncalled: int | None = None
    # The share of real problems among the findings that were called either real or a false alarm.
    precision: float | None = field(init=False)
    side_effects: int | None = None
    answer: DetectorAnswer

    def __post_init__(self) -> None:
        real, false = self.called_real or 0, self.called_false or 0
        self.rate = _share(self.hits, self.scoreable)
        self.rate_as_ruled = _share(self.hits_as_ruled, self.scoreable_as_ruled)
        self.precision = _share(real, real + false)

    def as_json(self) -> dict[str, Any]:
        values = vars(self) | self.answer.as_json()
        return {name: values[name] for name in DETECTOR_COLUMNS}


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
        return asdict(self)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _columns(record: type) -> dict[str, type]:
    """Give the keys of a record in JSON, CSV and frames, with their types. A list is an interval."""
    kinds = {name: (*get_args(hint), hint)[0] for name, hint in get_type_hints(record).items()}
    return {name: list if kind is Interval else kind for name, kind in kinds.items() if name != "answer"}


DETECTOR_COLUMNS = _columns(Detector) | ANSWER_COLUMNS
PAIR_COLUMNS = _columns(Pair)
