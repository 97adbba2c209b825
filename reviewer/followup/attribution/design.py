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
# Six equal blocks put one state a third ahead of the other, and a single switch puts it wholly ahead.
_LARGEST_LEAD = 0.5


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
    controls_drift: bool = False
    side_by_side: bool = False

    @property
    def baseline_moved(self) -> bool:
        """Whether, switched back once, the measure kept a good part of its move."""
        if self.name != "off_on_off":
            return False
        first, middle, last = (block.centre for block in self.blocks[:3])
        return abs(last - first) > max(0.05 * first, 0.25 * abs(middle - first))


def design_of(log: Log, in_pairs: bool = False) -> Design:
    """Read the design from how the two states are spread over time. The log is in time order, and has both.

    A block of one row is too little to compare, unless the rows are `in_pairs`.
    """
    run = run_numbers(log.on)
    lengths = np.bincount(run)
    is_brief = min(np.median(lengths[::2]), np.median(lengths[1::2])) < MIN_ROWS
    instant, is_mixed = log.instants()
    if is_mixed.mean() > 0.5 and (shared := run_numbers(instant[is_mixed]))[-1] + 1 >= MIN_BLOCKS:
        return _sliced(log, np.flatnonzero(is_mixed), shared)
    if len(lengths) > _MAX_BLOCKS or (is_brief and len(lengths) >= (1 if in_pairs else 2) * MIN_BLOCKS):
        rows = np.flatnonzero(_near_a_switch(run, lengths, 5))
        return _sliced(log, rows, np.minimum(run[rows] // 2, len(lengths) // 2 - 1))
    blocks = blocks_of(log)
    rows = np.flatnonzero(_near_a_switch(run, lengths, 2))
    if len(blocks) >= MIN_BLOCKS and not is_brief and _take_turns(log.on[rows]):
        units = Units(rows, run[rows], np.zeros(len(blocks), np.intp))
        return Design("switch_back", units, blocks, controls_drift=True)
    return Design("before_after" if len(blocks) == 2 else "off_on_off", _stretches(run, lengths), blocks)


def partnered(log: Log) -> Log | None:
    """Keep the rows of the inputs that were run both ways. It is None if too few were."""
    if log.pairs is None:
        return None
    both = np.setdiff1d(np.intersect1d(log.pairs[log.on], log.pairs[~log.on]), [-1])
    return log.taken(np.flatnonzero(np.isin(log.pairs, both))) if len(both) >= MIN_PAIRS else None


def paired_design(log: Log, history: Design) -> Design:
    """Compare each input with itself. That holds the input equal, and does nothing about time."""
    pair = _pair_numbers(log)
    count = pair.max() + 1
    ons, offs = np.bincount(pair, log.on), np.bincount(pair, ~log.on)
    weight = np.where(log.on, 1 / ons[pair], -1 / offs[pair])
    units = Units(
        np.arange(len(log)), np.arange(count) * min(count, 2 * _SLICES) // count, None, pair, weight
    )
    every_pair_is_near = history.controls_drift and (history.side_by_side or _take_turns(log.on))
    return replace(history, name="paired", units=units, controls_drift=every_pair_is_near)


def pairs_by_block(log: Log, pairs: Units) -> tuple[Units, Units, Units]:
    """Group the pairs by the block in which they first ran off, by that in which they ran on, and by both."""
    run, pair = run_numbers(log.on), _pair_numbers(log)
    off, on = (run[rows][np.unique(pair[rows], return_index=True)[1]] for rows in (~log.on, log.on))

    def grouped(keys: Ints) -> Units:
        return replace(pairs, unit=np.unique(keys, return_inverse=True)[1])

    return grouped(off), grouped(on), grouped(off * len(run) + on)


def inputs_levelled(log: Log) -> Log:
    """Divide each row by its input's level, midway between its two states. Rates stay as they are."""
    if log.is_rate:
        return log
    pair = _pair_numbers(log)
    off, on = (np.bincount(pair, log.scaled * rows) / np.bincount(pair, rows) for rows in (~log.on, log.on))
    return replace(log, values=log.values / np.exp((off + on) / 2)[pair])


def _pair_numbers(log: Log) -> Ints:
    """Number the inputs in the order of their first rows."""
    _, first, code = np.unique(np.asarray(log.pairs), return_index=True, return_inverse=True)
    return np.unique(first[code], return_inverse=True)[1]


def _take_turns(on: Flags) -> bool:
    """Tell whether, at every moment, a like share of each state's rows is past."""
    lead = np.cumsum(on) / on.sum() - np.cumsum(~on) / (~on).sum()
    return bool(np.abs(lead).max() <= _LARGEST_LEAD)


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
    units = Units(rows, unit, np.arange(2 * slices) // 2)
    return Design("switch_back", units, blocks, controls_drift=True, side_by_side=True)


def _near_a_switch(run: Ints, lengths: Ints, usual_lengths: int) -> Flags:
    """Leaves out the far parts of unusually long runs, such as the weeks before a gradual roll-out."""
    reach = np.where(run % 2, np.median(lengths[1::2]), np.median(lengths[::2])) * usual_lengths + 5
    position = np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]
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
