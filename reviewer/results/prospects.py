"""The parts of a design: a place on the coverage map, and what a defect can be expected to show."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from reviewer.estimators.power import exact_power
from reviewer.study.detections import SIGNAL_TYPES, limits_of
from reviewer.study.settings import Criterion, Settings

_NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+) *(%?)")
_NOT_IN_JSON = ("defect", "fired", "predicted")


class Coverage(NamedTuple):
    """`reached` of a pairing's `sessions` came to a page, or handled an element on it."""

    pairing: str | None
    page: str
    element: str | None
    reached: int
    sessions: int


class PlannedDefect(NamedTuple):
    """A row of the lookup `design_defects`."""

    defect_id: str
    page: str | None
    element: str | None
    expects: list[str]
    dose: str | None
    expected_miss: bool
    locatable: bool
    streak: int | None
    page_level_only: bool
    expects_known: bool

    @property
    def failure(self) -> float | None:
        """The dose as the chance that a click fails, if it is a number from 0 to 1 or a percentage."""
        number = _NUMBER.fullmatch(self.dose or "")
        if not number:
            return None
        chance = float(number[1].replace(",", ".")) / (100 if number[2] else 1)
        return chance if chance <= 1 else None

    @property
    def streak_length(self) -> int | None:
        """The failures in a row that its signal needs. The built-in rage click has a length by default."""
        if self.streak is None and self.element and "rage_click" in self.expects:
            return limits_of(Settings())["streak"]
        return self.streak

    @property
    def expects_unknown_signals(self) -> bool:
        return not self.expects_known and set(self.expects).isdisjoint(SIGNAL_TYPES)

    def can_be_hit(self, criterion: Criterion) -> bool:
        return self.locatable and (criterion.page_signals or not self.page_level_only)


@dataclass
class Prospect:
    """One defect in one pairing. The counts are of the pilot's sessions."""

    defect: PlannedDefect
    pairing: str | None
    sessions: int
    arrived: int
    reached: int
    # Those in which its signal fired at its place, with nothing planted.
    fired: int
    # The chance of a streak, for a session that reaches it.
    ceiling: float | None = None
    # Where no ceiling can be worked out, the one in study.toml. Without either, 1 is assumed.
    predicted: float | None = None
    # Reach times ceiling.
    rate: float = 0.0
    design_effect: float | None = None
    # How alike one persona's sessions are in reaching it.
    persona_icc: float | None = None
    sessions_if_independent: int | None = None
    sessions_for_power: int | None = None

    @property
    def control_rate(self) -> float:
        return self.fired / self.sessions

    @property
    def is_best_case(self) -> bool:
        """Whether the power assumes that every session which reaches the defect catches it."""
        return self.reached > 0 and self.ceiling is None and self.predicted is None

    def power_with(self, sessions: int) -> float:
        """Find the chance that an arm of this size is told from its control."""
        return exact_power(self.rate, self.control_rate, int(sessions / (self.design_effect or 1)))

    def as_json(self) -> dict[str, Any]:
        figures = {name: value for name, value in vars(self).items() if name not in _NOT_IN_JSON}
        derived = {"best_case": self.is_best_case, "control_rate": self.control_rate}
        return {"defect_id": self.defect.defect_id} | figures | derived
