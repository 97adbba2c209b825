"""What measurement would settle a `cannot_tell`, and how long it would take at the log's pace."""

import math

import numpy as np

from reviewer.common.text import pluralise, quoted
from reviewer.followup.attribution.design import Design
from reviewer.followup.attribution.estimate import Estimate
from reviewer.followup.attribution.log import DAY, HOUR, Log
from reviewer.followup.attribution.result import TIME_OF_DAY, Need, duration
from reviewer.followup.attribution.rhythm import alternates_strictly
from reviewer.followup.attribution.suspects import Suspect

# Standard errors between the truth and a boundary, for the interval to clear it four times in five.
_CLEARANCE = 3.2
_FEWEST_BLOCKS = 12
_FEWEST_ROWS = 10


def _wanted_error(found: Estimate, smallest: float) -> float:
    size = abs(found.effect)
    return max(size if size > smallest else smallest - size, smallest / 2, 0.005) / _CLEARANCE


def more_of_the_same(log: Log, design: Design, found: Estimate, smallest: float) -> Need:
    growth = max((found.error / _wanted_error(found, smallest)) ** 2 - 1, 0.25)
    if design.name == "paired":
        action = (
            f"Replay about {pluralise(math.ceil(growth * len(design.units.unit)), 'more input')} both ways"
        )
    elif design.side_by_side:
        action = f"Log about {pluralise(math.ceil(growth * len(design.units.unit)), 'more row')} side by side"
    else:
        action = f"Keep alternating for about {2 * math.ceil(growth * len(design.blocks) / 2):,} more blocks"
    if alternates_strictly(log):
        action += ", in random order"
    return _timed(action, growth * log.span)


def a_switch_back(log: Log, found: Estimate, smallest: float, suspect: Suspect | None) -> Need:
    wanted = _wanted_error(found, smallest) ** 2
    # Rows enough that their scatter is about half of what the blocks may have between them.
    rows = max(_FEWEST_ROWS, math.ceil(8 * found.row_variance / wanted / (2 * _FEWEST_BLOCKS)))
    block_variance = found.row_variance * (min(found.unit_variance, 1.0) + 1 / rows)
    blocks = max(_FEWEST_BLOCKS, 2 * math.ceil(2 * block_variance / wanted))
    pace = log.span / (len(log) - 1)
    length = f" ({duration(rows * pace)})" if pace else ""
    action = f"Switch on and off in {blocks:,} alternating blocks of about {rows:,} rows{length} each"
    seconds = blocks * rows * pace
    if suspect and suspect.name == TIME_OF_DAY:
        action += ", so that both states see every hour"
        seconds = max(seconds, 2 * DAY if rows * pace > HOUR else 0)
    elif suspect and (column := suspect.choice.term.column):
        action += f", with {quoted(column.name)} the same in both"
    need = _timed(action, seconds)
    text = f"{need.text} Or replay the same inputs both ways, with on and off taking turns."
    if suspect and suspect.standing == "inseparable" and suspect.choice.term.column:
        text += " If that column is part of the change, leave it out with --ignore."
    return need._replace(text=text)


def more_rows(log: Log, what: str, have: int, wanted: int) -> Need:
    """For a log with too little of something to compare at all."""
    pace = float(np.ptp(log.times)) / have if have > 1 else 0.0
    action = f"Log at least {pluralise(wanted - have, f'more {what}')}"
    return _timed(action, pace * (wanted - have))


def _timed(action: str, seconds: float) -> Need:
    if not seconds:
        return Need(f"{action}.")
    return Need(f"{action}: about {duration(seconds)} at this log's pace.", seconds)
