"""Which design a log's on and off history amounts to, and what its independent units are."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from reviewer.followup.attribution.log import Flags, Floats, Ints, Log, run_numbers
from reviewer.followup.attribution.result import Block

MIN_ROWS = 3
MIN_BLOCKS = 6
MIN_PAIRS = 3
# Past this many blocks, neighbours are pooled into slices of time that hold both states.
_MAX_BLOCKS = 200
_SLICES = 30
_STRETCHES = 24


@dataclass(frozen=True)
class Units:
    """Observations, grouped into units that drift together. An observation is a row, or a pair's on − off."""

    rows: Ints
    unit: Ints
    # For each unit, the stratum within which it is compared. Pairs need none.
    stratum: Ints | None
    # For each row of a paired design: its observation, and its signed weight there.
    pair: Ints | None = None
    weight: Floats | None = None

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.unit)

    @cached_property
    def strata(self) -> Floats:
        """A row for each unit, with a 1 in its stratum's column."""
        if self.stratum is None:
            return np.zeros((len(self.sizes), 0))
        return np.eye(self.stratum.max() + 1)[self.stratum]

    def observe(self, by_row: Floats) -> Floats:
        """A matrix with a line for each of `rows`, as one with a line for each observation."""
        if self.pair is None or self.weight is None:
            return by_row
        return _sums(self.pair, by_row * self.weight[:, None])

    def means(self, by_observation: Floats) -> Floats:
        return _sums(self.unit, by_observation) / self.sizes[:, None]

    def thinned(self, limit: int) -> "Units":
        """About `limit` observations, with every unit still there."""
        if len(self.unit) <= limit:
            return self
        chance = np.maximum(limit / len(self.unit), 20 / self.sizes)[self.unit]
        kept = np.random.default_rng(0).random(len(self.unit)) < chance
        if self.pair is None or self.weight is None:
            return replace(self, rows=self.rows[kept], unit=self.unit[kept])
        rows = kept[self.pair]
        pair = (np.cumsum(kept) - 1)[self.pair[rows]]
        return Units(self.rows[rows], self.unit[kept], None, pair, self.weight[rows])


@dataclass(frozen=True)
class Design:
    name: str
    units: Units
    blocks: tuple[Block, ...]
    side_by_side: bool = False

    @property
    def baseline_moved(self) -> bool:
        """Whether, switched back once, the measure kept a good part of its move."""
        if self.name != "off_on_off":
            return False
        first, middle, last = (block.centre for block in self.blocks[:3])
        return abs(last - first) > max(0.05 * first, 0.25 * abs(middle - first))


def design_of(log: Log) -> Design:
    """From the history alone, without pairs. The log is in time order, and has both states."""
    run = run_numbers(log.on)
    lengths = np.bincount(run)
    is_brief = min(np.median(lengths[::2]), np.median(lengths[1::2])) < MIN_ROWS
    instant, is_mixed = log.instants()
    if is_mixed.mean() > 0.5 and (shared := run_numbers(instant[is_mixed]))[-1] + 1 >= MIN_BLOCKS:
        return _sliced(log, np.flatnonzero(is_mixed), shared)
    if len(lengths) > _MAX_BLOCKS or (is_brief and len(lengths) >= 2 * MIN_BLOCKS):
        rows = np.flatnonzero(_near_a_switch(log, run, lengths))
        return _sliced(log, rows, np.minimum(run[rows] // 2, len(lengths) // 2 - 1))
    blocks = blocks_of(log)
    if len(blocks) >= MIN_BLOCKS and not is_brief:
        return Design("switch_back", Units(np.arange(len(log)), run, np.zeros(len(blocks), np.intp)), blocks)
    return Design("before_after" if len(blocks) == 2 else "off_on_off", _stretches(run, lengths), blocks)


def paired_units(log: Log) -> Units | None:
    """The inputs that were run both ways, in the order of their first rows; None if too few were."""
    if log.pairs is None:
        return None
    _, first, code = np.unique(log.pairs, return_index=True, return_inverse=True)
    ons, offs = np.bincount(code, log.on), np.bincount(code, ~log.on)
    rows = np.flatnonzero(((ons > 0) & (offs > 0))[code] & (log.pairs >= 0))
    firsts, pair = np.unique(first[code[rows]], return_inverse=True)
    if len(firsts) < MIN_PAIRS:
        return None
    weight = np.where(log.on[rows], 1 / ons[code[rows]], -1 / offs[code[rows]])
    unit = np.arange(len(firsts)) * min(len(firsts), 2 * _SLICES) // len(firsts)
    return Units(rows, unit, None, pair, weight)


def blocks_of(log: Log) -> tuple[Block, ...]:
    edges = [0, *(np.flatnonzero(np.diff(log.on)) + 1), len(log)] if len(log) else []
    return tuple(_block(log, np.arange(start, stop)) for start, stop in pairwise(edges))


def _block(log: Log, rows: Ints) -> Block:
    first, last = rows[0], rows[-1]
    return Block(
        bool(log.on[first]), float(log.times[first]), float(log.times[last]), len(rows), log.centre(rows)
    )


def _sliced(log: Log, rows: Ints, cycle: Ints) -> Design:
    """Each cycle holds both states. Cycles are pooled into slices, and states compared within those."""
    cycles = cycle[-1] + 1
    slices = min(cycles, _SLICES)
    unit = 2 * (cycle * slices // cycles) + log.on[rows]
    blocks = tuple(_block(log, rows[unit == number]) for number in range(2 * slices))
    return Design("switch_back", Units(rows, unit, np.arange(2 * slices) // 2), blocks, side_by_side=True)


def _near_a_switch(log: Log, run: Ints, lengths: Ints) -> Flags:
    """Leaves out the far parts of unusually long runs, such as the weeks before a gradual roll-out."""
    reach = np.where(run % 2, np.median(lengths[1::2]), np.median(lengths[::2])) * 5 + 5
    position = np.arange(len(log)) - (np.cumsum(lengths) - lengths)[run]
    after_one = (position < reach) & (run > 0)
    before_one = (lengths[run] - position <= reach) & (run < run[-1])
    return np.asarray(after_one | before_one)


def _stretches(run: Ints, lengths: Ints) -> Units:
    """A few long blocks are cut into stretches, which show how much the measure wanders by itself."""
    size = max(8.0, len(run) / _STRETCHES)
    parts = np.minimum(lengths, np.maximum(3, np.round(lengths / size))).astype(np.intp)
    position = np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]
    unit = (np.cumsum(parts) - parts)[run] + position * parts[run] // lengths[run]
    return Units(np.arange(len(run)), unit, np.zeros(parts.sum(), np.intp))


def _sums(group: Ints, matrix: Floats) -> Floats:
    order = np.argsort(group, kind="stable")
    return np.add.reduceat(matrix[order], np.flatnonzero(np.diff(group[order], prepend=-1)))
