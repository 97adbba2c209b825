"""Whether an effect's interval and its test were given the same quantity."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from reviewer.followup.attribution.log import Floats
from reviewer.followup.audit.checks import UNTRACED
from reviewer.followup.audit.samples import Samples
from reviewer.followup.audit.totals import is_among, may_be_among, usual_effects


class Mismatch(NamedTuple):
    code: str
    detail: str


def find_mismatch(interval: Samples, test: Samples, value: float | None) -> Mismatch | None:
    """Give the first code that applies to an interval and a test. `value` is the reported effect."""
    ours, theirs = interval.helper, test.helper
    if found := _lost_pairing(interval, test):
        return found
    if not interval.units & test.units:
        detail = f"{ours} had {interval.size} units, and {theirs} had {test.size}."
        return Mismatch("different_units", detail)
    if interval.is_joint:
        return _against_joint_interval(interval, test, value)
    if _same_data(interval, test) or _derives(test, interval) or _derives(interval, test):
        return None
    return _other_values(interval, test)


def find_other_quantity(test: Samples, value: float | None) -> Mismatch | None:
    """With no interval to compare, say whether what was tested is surely not the effect's value."""
    tested = _tested_array(test)
    if value is None or tested is None or is_among(value, test.statistics):
        return None
    if may_be_among(value, usual_effects(tested, test.arrays)):
        return None
    return _against_value(test.helper, tested, value)


def find_strict_mismatch(given: Sequence[Samples], value: float | None) -> Mismatch | None:
    """Require that all these calls had one and the same array, and that the effect is its sum or mean."""
    for samples in given:
        if samples.grouped or samples.is_positions or len(samples.arrays) != 1:
            detail = f"Strict mode needs one array of numbers, but {samples.helper} was given something else."
            return Mismatch("different_arrays", detail)
    first, last = given[0], given[-1]
    if not _same_values(first.arrays[0], last.arrays[0]):
        return _other_values(first, last)
    return _against_value(first.helper, first.arrays[0], value)


def find_repeated_units(given: Sequence[Samples], units: int) -> Mismatch | None:
    """Warn of an array that seems to hold several values for each of the declared units."""
    for samples in given:
        for array in samples.arrays:
            if len(array) > units and len(array) % units == 0:
                detail = (
                    f"{samples.helper} had {len(array):,} values,"
                    f" which is {len(array) // units:,} for each of the {units:,} declared units."
                )
                return Mismatch("multiple_of_units", detail)
    return None


def _lost_pairing(interval: Samples, test: Samples) -> Mismatch | None:
    if len(test.arrays) != 2 or test.paired:
        return None
    first, second = test.arrays
    if first.any() and second.any():
        if len(first) != len(second) or not _is_over_differences(interval, first, second):
            return None
        detail = (
            f"{interval.helper} used {len(first):,} pairs,"
            f" but {test.helper} took the two sides as separate samples."
        )
        return Mismatch("unpaired_test_of_paired_differences", detail)
    # A control that really scored zero throughout is a sample, if the interval has it too.
    if len(interval.arrays) == 2 and not interval.paired and _same_data(interval, test):
        return None
    values = first if first.any() else second
    detail = f"{test.helper} set {len(values):,} values against a vector of zeros."
    return Mismatch("one_sample_as_two", detail)


def _against_joint_interval(interval: Samples, test: Samples, value: float | None) -> Mismatch | None:
    """Many quantities can be made from the same arrays, so only the effect's value says which this one is."""
    same_data = _same_data(interval, test)
    if same_data and len(test.arrays) == 2 and not interval.paired:
        return None  # Two samples, given whole to both.
    if len(test.arrays) == 1 and _is_one_side(test.arrays[0], interval):
        return _other_values(interval, test)
    if value is None:
        value = interval.estimate()
    if value is not None and is_among(value, test.statistics):
        return None
    tested = _tested_array(test)
    if tested is None:
        return _unknown_quantity(interval, test)
    if value is None and not (same_data or _derives(test, interval)):
        return _other_values(interval, test)
    found = _against_value(test.helper, tested, value)
    # A helper that gets all the data, or units that can't be seen, may well compute the right thing.
    if found and value is not None and (same_data or interval.is_positions):
        return _unknown_quantity(interval, test)
    return found


def _tested_array(test: Samples) -> Floats | None:
    if test.is_positions:
        return None
    if len(test.arrays) == 1 or test.grouped:
        return test.arrays[0]
    if len(test.arrays) == 2 and len(test.arrays[0]) == len(test.arrays[1]):
        return test.arrays[1] - test.arrays[0]
    return None


def _against_value(helper: str, array: Floats, value: float | None) -> Mismatch | None:
    if value is None:
        return Mismatch(UNTRACED, f"The effect has no value to compare with what {helper} was given.")
    totals = [float(np.nansum(array)), float(np.nanmean(array))]
    if is_among(value, totals):
        return None
    if may_be_among(value, totals):
        detail = f"The value, {value:g}, has too few digits to compare with what {helper} was given."
        return Mismatch(UNTRACED, detail)
    detail = (
        f"The effect is {value:.6g}, but the {len(array):,} values that {helper} was given"
        f" have the sum {totals[0]:.6g} and the mean {totals[1]:.6g}."
    )
    return Mismatch("different_arrays", detail)


def _unknown_quantity(interval: Samples, test: Samples) -> Mismatch:
    detail = (
        f"{interval.helper} resampled several arrays jointly, and nothing shows that {test.helper} tested"
        " the same quantity. Give it each unit's contribution to the effect's value."
    )
    return Mismatch(UNTRACED, detail)


def _other_values(interval: Samples, test: Samples) -> Mismatch:
    detail = f"{interval.helper} and {test.helper} each had {test.size} values, but not the same ones."
    return Mismatch("different_arrays", detail)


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


def _varying(samples: Samples) -> list[Floats]:
    return [array for array in samples.arrays if np.ptp(array) != 0]


def _is_one_side(array: Floats, source: Samples) -> bool:
    """Say whether the array is just one of several that were compared."""
    sides = _varying(source)
    return len(sides) > 1 and any(len(side) == len(array) and _fits(array, [side]) for side in sides)


def _derives(result: Samples, source: Samples) -> bool:
    """Say whether each unit's value in `result` could have been computed from that unit's in `source`."""
    if source.is_positions:
        return True
    arrays, varying = _varying(result), _varying(source)
    size = len(source.arrays[0])
    if not arrays or any(len(array) != size for array in (*arrays, *source.arrays)):
        return False
    if len(varying) < 2 or source.grouped:
        return all(any(_fits(a, [b]) or _same_values(a, b) for b in varying) for a in arrays)
    if len(arrays) == 1 and _is_one_side(arrays[0], source):
        return False
    with np.errstate(all="ignore"):
        ratios = [np.nan_to_num(a / b, posinf=0, neginf=0) for a, b in permutations(varying, 2)]
        products = [a * b for a, b in permutations(varying, 2)]
        logs = [np.log(array) for array in varying if (array > 0).all()]
    families = [varying, ratios, logs, varying + products, *([ratio] for ratio in ratios)]
    return all(any(_fits(array, family) for family in families) for array in arrays)


def _fits(target: Floats, columns: Sequence[Floats]) -> bool:
    """Say whether it is exactly a weighted sum of the columns and a constant, with values to spare."""
    matrix = np.column_stack([np.ones(len(target)), *columns])
    usable = np.isfinite(matrix).all(axis=1) & np.isfinite(target)
    matrix, target = matrix[usable], target[usable]
    if not columns or len(target) < 3:
        return False
    weights, _, rank, _ = np.linalg.lstsq(matrix, target, rcond=None)
    return bool(rank < len(target) and np.abs(target - matrix @ weights).max() <= 1e-7 * np.ptp(target))
