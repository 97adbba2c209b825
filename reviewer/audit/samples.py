"""What an interval or a test was given, and whether two such calls were about the same thing."""

import hashlib
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from reviewer.estimators.attribution.log import Floats

_SETTINGS = {"q", "quantiles", "percentiles", "alpha", "level", "levels", "bounds", "seed", "size", "shape"}
_PAIRED_NAME = re.compile(r"(?<!un)paired|joint|_rel$|wilcoxon|sign_?(flip|test|ed)", re.IGNORECASE)
# A sequence of up to this many sequences is taken as samples. A longer one is taken as units.
_MOST_SAMPLES = 4


@dataclass(frozen=True)
class Samples:
    """`paired` is None where the helper doesn't say whether its arrays are of the same units.

    Units that aren't single numbers are `grouped`: the arrays are then ways to summarise each.
    """

    helper: str
    arrays: tuple[Floats, ...]
    paired: bool | None
    grouped: bool = False

    @property
    def units(self) -> set[int]:
        """How many units it may have."""
        sizes = [len(array) for array in self.arrays]
        if len(set(sizes)) != 1 or self.paired is False:
            return {sum(sizes)}
        return {sizes[0]} if self.paired else {sizes[0], sum(sizes)}

    @property
    def size(self) -> str:
        sizes = [f"{len(array):,}" for array in self.arrays]
        return " + ".join(sizes[:1] if self.paired else sizes)

    def as_json(self) -> dict[str, Any]:
        """Digests stand for the values, which may be private. They allow for the last bits to differ."""
        digests = [hashlib.sha256(" ".join(f"{x:.9g}" for x in a).encode()).hexdigest() for a in self.arrays]
        sizes = [len(array) for array in self.arrays]
        return {"helper": self.helper, "sizes": sizes, "paired": self.paired, "sha256": digests}


def samples_of(
    name: str, helper: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Samples:
    """Copies what it finds, since the helper may shuffle its arguments in place."""
    try:
        bound = inspect.signature(helper).bind(*args, **kwargs)
        bound.apply_defaults()
        given = dict(bound.arguments)
    except (TypeError, ValueError):
        given = {str(position): value for position, value in enumerate(args)} | dict(kwargs)
    paired = given["paired"] if isinstance(given.get("paired"), bool) else None
    if isinstance(given.get("permutation_type"), str):
        paired = given["permutation_type"] != "independent"
    if paired is None and _PAIRED_NAME.search(name):
        paired = True
    parts = [part for key, value in given.items() if key not in _SETTINGS and (part := _parts(value))]
    if len(parts) == 1 and parts[0][1] != "samples":
        return Samples(name, parts[0][0], True, parts[0][1] == "grouped")
    return Samples(name, tuple(array for arrays, _ in parts for array in arrays), paired)


def _parts(value: Any) -> tuple[tuple[Floats, ...], str] | None:
    """An argument's arrays, and whether they are `samples`, `joint` columns or `grouped` summaries."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, str | bytes | type) or not hasattr(value, "__len__") or np.isscalar(value):
        return None
    whole = _numbers(value)
    if whole is not None and whole.ndim < 2:
        return ((whole,), "samples") if whole.size > 1 else None
    if whole is not None and whole.ndim == 2 and whole.shape[1] <= _MOST_SAMPLES < whole.shape[0]:
        return tuple(whole.T), "joint"
    items = [_numbers(item) for item in (value if whole is None else whole)]
    groups = [item.ravel() for item in items if item is not None and item.ndim and item.size]
    if groups and len(groups) == len(items):
        if len(groups) <= _MOST_SAMPLES:
            return tuple(groups), "samples"
        return tuple(np.array([summary(g) for g in groups]) for summary in (np.sum, np.mean)), "grouped"
    # Units of some other kind, such as records: only their number can be seen.
    return ((np.arange(float(len(items))),), "grouped") if len(items) > _MOST_SAMPLES else None


def _numbers(value: Any) -> Floats | None:
    try:
        array = np.asarray(value)
        return array.astype(float) if array.dtype.kind in "biuf" else None
    except (TypeError, ValueError):
        return None


def mismatch(interval: Samples, test: Samples) -> tuple[str, str] | None:
    """The first code that applies, and what shows it."""
    ours, theirs = interval.helper, test.helper
    if len(test.arrays) == 2 and not test.paired:
        first, second = test.arrays
        has_zeros = not (first.any() and second.any())
        if not has_zeros and len(first) == len(second) and _is_over_differences(interval, first, second):
            detail = f"{ours} used {len(first):,} pairs, but {theirs} took the two sides as separate samples."
            return "unpaired_test_of_paired_differences", detail
        values = first if first.any() else second
        # A control that really scored zero throughout is a sample, if the interval has it too.
        if has_zeros and not (
            len(interval.arrays) == 2 and not interval.paired and _same_data(interval, test)
        ):
            return "one_sample_as_two", f"{theirs} set {len(values):,} values against a vector of zeros."
    if not interval.units & test.units:
        return "different_units", f"{ours} had {interval.size} units, and {theirs} had {test.size}."
    if not (_same_data(interval, test) or _derives(test, interval) or _derives(interval, test)):
        return "different_arrays", f"{ours} and {theirs} each had {test.size} values, but not the same ones."
    return None


def _is_over_differences(interval: Samples, first: Floats, second: Floats) -> bool:
    if len(interval.arrays) == 1:
        return any(_same_values(interval.arrays[0], a - b) for a, b in ((first, second), (second, first)))
    return bool(interval.paired) and _same_data(interval, Samples("", (first, second), True))


def _same_values(first: Floats, second: Floats) -> bool:
    if len(first) != len(second):
        return False
    scale = float(np.abs(first[np.isfinite(first)]).max(initial=0))
    return np.allclose(np.sort(first), np.sort(second), rtol=1e-9, atol=1e-9 * scale, equal_nan=True)


def _same_data(one: Samples, other: Samples) -> bool:
    def within(some: Samples, others: Samples) -> bool:
        return all(any(_same_values(a, b) for b in others.arrays) for a in some.arrays)

    def pools(some: Samples, others: Samples) -> bool:
        return len(some.arrays) > 1 and any(
            _same_values(np.concatenate(some.arrays), b) for b in others.arrays
        )

    return (within(one, other) and within(other, one)) or pools(one, other) or pools(other, one)


def _derives(result: Samples, source: Samples) -> bool:
    """Whether each unit's value in `result` is that unit's contribution to what `source` has."""
    arrays = [array for array in result.arrays if np.ptp(array) != 0]
    size = len(source.arrays[0])
    if len(source.arrays) == 1 and np.array_equal(source.arrays[0], np.arange(size)):
        return True  # It resamples positions, and looks the units up itself.
    if not arrays or any(len(array) != size for array in (*arrays, *source.arrays)):
        return False
    varying = [array for array in source.arrays if np.ptp(array) != 0]
    if len(varying) < 2 or source.grouped:
        return all(any(_fits(a, [b]) or _same_values(a, b) for b in varying) for a in arrays)
    if len(arrays) == 1 and any(_fits(arrays[0], [one]) for one in varying):
        return False  # Just one side of a comparison.
    with np.errstate(all="ignore"):
        ratios = [np.nan_to_num(a / b, posinf=0, neginf=0) for a, b in permutations(varying, 2)]
        products = [a * b for a, b in permutations(varying, 2)]
        logs = [np.log(array) for array in varying if (array > 0).all()]
    families = [varying, ratios, logs, varying + products, *([ratio] for ratio in ratios)]
    return all(any(_fits(array, family) for family in families) for array in arrays)


def _fits(target: Floats, columns: Sequence[Floats]) -> bool:
    """Whether it is exactly a weighted sum of the columns and a constant, and not just for want of values."""
    matrix = np.column_stack([np.ones(len(target)), *columns])
    usable = np.isfinite(matrix).all(axis=1) & np.isfinite(target)
    matrix, target = matrix[usable], target[usable]
    if not columns or len(target) < 3:
        return False
    weights, _, rank, _ = np.linalg.lstsq(matrix, target, rcond=None)
    return bool(rank < len(target) and np.abs(target - matrix @ weights).max() <= 1e-7 * np.ptp(target))
