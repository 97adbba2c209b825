"""What an interval or a test was given."""

import hashlib
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from reviewer.followup.attribution.log import Floats

_SETTINGS = {"q", "quantiles", "percentiles", "alpha", "level", "levels", "bounds", "seed", "size", "shape"}
_PAIRED_NAME = re.compile(r"(?<!un)paired|joint|_rel$|wilcoxon|sign_?(flip|test|ed)", re.IGNORECASE)
# A sequence of up to this many sequences is taken as samples. A longer one is taken as units.
_MOST_SAMPLES = 4


@dataclass(frozen=True)
class Samples:
    """The arrays of one call to a helper.

    `paired` is None where the helper doesn't say whether its arrays are of the same units. Units that
    aren't single numbers are `grouped`: the arrays are then ways to summarise each. `statistic` is the
    function that the helper was told to compute, and `statistics` are those that a test reported.
    """

    helper: str
    arrays: tuple[Floats, ...]
    paired: bool | None
    grouped: bool = False
    statistic: Callable[..., Any] | None = None
    statistics: tuple[float, ...] = ()

    @property
    def is_positions(self) -> bool:
        """Whether it only has the units' positions, and looks their values up by itself."""
        return len(self.arrays) == 1 and np.array_equal(self.arrays[0], np.arange(len(self.arrays[0])))

    @property
    def is_joint(self) -> bool:
        """Whether each unit may have several values, which are resampled together."""
        if self.is_positions:
            return True
        sizes = {len(array) for array in self.arrays}
        return len(self.arrays) > 1 and len(sizes) == 1 and not self.grouped and self.paired is not False

    def estimate(self) -> float | None:
        """Compute the statistic on all the data, if there is one. Only the audit asks, after the analysis."""
        if self.statistic and not self.is_positions:
            with suppress(Exception):
                return float(self.statistic(*(array.copy() for array in self.arrays)))
        return None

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
        """Describe the call by sizes and digests, since the values may be private."""
        digests = [hashlib.sha256(" ".join(f"{x:.9g}" for x in a).encode()).hexdigest() for a in self.arrays]
        sizes = [len(array) for array in self.arrays]
        return {"helper": self.helper, "sizes": sizes, "paired": self.paired, "sha256": digests}


def samples_of(
    name: str, helper: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Samples:
    """Find the arrays among a call's arguments. They are copied, since the helper may shuffle them."""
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
    arrays = tuple(array for arrays, _ in parts for array in arrays)
    statistic = given.get("statistic")
    return Samples(name, arrays, paired, statistic=statistic if callable(statistic) else None)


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
