"""What attribution finds."""

from dataclasses import dataclass
from typing import NamedTuple

from reviewer.common.text import pluralise
from reviewer.followup.attribution.log import DAY, HOUR

# Stricter than 95%: the ledger reads a growing log again and again, and blocks are never quite independent.
LEVEL = 0.975
DRIFT = "drift"
TIME_OF_DAY = "time_of_day"


class Block(NamedTuple):
    """`centre` is the rows' median, or their rate."""

    on: bool
    start: float
    end: float
    rows: int
    centre: float


class Confounder(NamedTuple):
    """`figure` is the ratio that it accounts for; for drift between two controls, the ratio of those."""

    name: str
    figure: float | None
    detail: str


class Need(NamedTuple):
    """The measurement that would settle it, and how long that takes at the log's pace, where known."""

    text: str
    seconds: float | None = None


@dataclass(frozen=True)
class Attribution:
    verdict: str
    design: str | None
    blocks: tuple[Block, ...]
    ratio: float | None = None
    interval: tuple[float, float] | None = None
    confounders: tuple[Confounder, ...] = ()
    need: Need | None = None
    notes: tuple[str, ...] = ()
    controls_drift: bool = False


def times(ratio: float) -> str:
    return f"{ratio:.2f}×" if 0.1 <= ratio < 100 else f"{ratio:,.0f}×" if ratio > 1 else f"{ratio:.2g}×"


def duration(seconds: float) -> str:
    for size, name in ((DAY, "day"), (HOUR, "hour"), (60.0, "minute")):
        if seconds >= 1.75 * size:
            return pluralise(round(seconds / size), name)
    return pluralise(max(1, round(seconds)), "second")
