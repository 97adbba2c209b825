"""How far a log's measure wanders while the switch stays as it is."""

import numpy as np

from reviewer.followup.attribution.design import MIN_ROWS
from reviewer.followup.attribution.log import Log, bounded_ratio, run_numbers

_SLICES = 4
_MOST_BLOCKS = 5


def largest_drift(log: Log) -> float | None:
    """Give the largest ratio between two stretches of time that have the same state.

    Each block is cut into up to four stretches. It is None for a log with one state, or with many blocks.
    """
    log = log.in_time_order()
    blocks = run_numbers(log.on)
    if not len(log) or not 0 < blocks[-1] < _MOST_BLOCKS:
        return None
    centres: dict[bool, list[float]] = {True: [], False: []}
    for block in range(blocks[-1] + 1):
        rows = np.flatnonzero(blocks == block)
        # Even a short block is cut in two, so that a log with few rows can't look steady for lack of them.
        count = min(max(len(rows) // MIN_ROWS, 2), _SLICES, len(rows))
        centres[bool(log.on[rows[0]])] += [log.centre(part) for part in np.array_split(rows, count)]
    return max(bounded_ratio(max(found), min(found)) for found in centres.values())
