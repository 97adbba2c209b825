"""Traces a Python analysis, to see whether each claim's interval and test were about the same thing."""

import functools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.files import write_atomically
from reviewer.common.text import quoted
from reviewer.followup.audit.checks import TRACE_FORMAT, TRACE_KIND, UNTRACED, read_results, traced_effects
from reviewer.followup.audit.draws import all_disagreements, first_disagreement
from reviewer.followup.audit.effects import Effect, find_effects, interval_ends, number
from reviewer.followup.audit.mismatches import (
    Mismatch,
    find_mismatch,
    find_other_quantity,
    find_repeated_units,
    find_strict_mismatch,
)
from reviewer.followup.audit.samples import Samples, samples_of

_SCIPY = {"bootstrap": "ci95", "permutation_test": "p_value"}
_DEPTH = 4


class _Call(NamedTuple):
    """`returned` holds its objects by id, which also keeps any other object from getting the same id."""

    gives: str
    samples: Samples
    returned: dict[int, object]


class trace:
    """Within `with`, records the calls to the helpers named, and to SciPy's. It changes no value.

    >>> with reviewer.trace(analysis, intervals=["bootstrap_ci"], tests=["sign_flip_p"]) as traced:
    ...     results = analysis.run()
    >>> traced.audit(results)

    `strict` requires one array for an effect, its interval and its test. `units` declares how many
    independent units there are, so that an array with a multiple of that many values gets a warning.
    """

    def __init__(
        self,
        module: object = None,
        *,
        intervals: Iterable[str] = (),
        tests: Iterable[str] = (),
        strict: bool = False,
        units: int | None = None,
    ) -> None:
        if units is not None and (not isinstance(units, int | np.integer) or units < 2):
            raise ReviewerError(f"units must be a whole number from 2 up, not {quoted(units)}.")
        self._module = module
        self._strict = strict
        self._units = units
        self._named = {
            name: gives
            for names, gives in ((intervals, "ci95"), (tests, "p_value"))
            for name in ([names] if isinstance(names, str) else names)
        }
        self._calls: list[_Call] = []
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        from scipy import stats

        places = [(*self._located(name), gives) for name, gives in self._named.items()]
        # `from scipy.stats import bootstrap` made a name of the module's own.
        own = getattr(self._module, "__dict__", {})
        for name, gives in _SCIPY.items():
            places += [(self._module, key, gives) for key in own if own[key] is getattr(stats, name)]
            places.append((stats, name, gives))
        for owner, name, gives in places:
            helper = getattr(owner, name)
            setattr(owner, name, self._wrapped(name, helper, gives))
            self._undo.callback(setattr, owner, name, helper)
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def audit(self, results: object) -> list[dict[str, str]]:
        """List the problems, each with `effect`, `code` and `detail`. Pass the results as they were built."""
        return [
            {"effect": name, "code": traced["code"], "detail": traced["detail"]}
            for name, traced in self._bound(results).items()
            if traced["code"]
        ]

    def save(self, results: object, path: str | PathLike[str]) -> None:
        """Write the record that `reviewer audit` reads."""
        document = {"format": TRACE_FORMAT, "kind": TRACE_KIND, "effects": self._bound(results)}
        write_atomically(Path(path), json.dumps(document, indent=2) + "\n")

    def check(self, results: object, path: str | PathLike[str]) -> list[str]:
        """Say how a saved record differs from this trace, a sentence each. Empty if it still holds."""
        saved, fresh = traced_effects(read_results(Path(path), str(path)), str(path)), self._bound(results)
        differences = [f"{name} is in the saved record only." for name in saved if name not in fresh]
        for name, traced in fresh.items():
            if name not in saved:
                differences.append(f"{name} is not in the saved record.")
            elif keys := [k for k in traced if k != "detail" and not _same(traced[k], saved[name].get(k))]:
                differences.append(f"{name} differs in {', '.join(keys)}.")
        return differences

    first_disagreement = staticmethod(first_disagreement)
    all_disagreements = staticmethod(all_disagreements)

    def _located(self, dotted: str) -> tuple[object, str]:
        if self._module is None:
            raise ReviewerError(f"Give the module that has {quoted(dotted)}: trace(module, …).")
        *parents, name = dotted.split(".")
        owner = functools.reduce(lambda parent, child: getattr(parent, child, None), parents, self._module)
        if not callable(getattr(owner, name, None)):
            known = [key for key in dir(owner) if key[:2] != "__" and callable(getattr(owner, key, None))]
            raise ReviewerError(f"The module has no function {quoted(dotted)}. {suggestion(name, known)}")
        return owner, name

    def _wrapped(self, name: str, helper: Callable[..., Any], gives: str) -> Callable[..., Any]:
        @functools.wraps(helper)
        def traced(*args: Any, **kwargs: Any) -> Any:
            samples = Samples(name, (), None)
            # An argument that can't be looked at makes the number untraced. It must not stop the analysis.
            with suppress(Exception):
                samples = samples_of(name, helper, args, kwargs)
            start = len(self._calls)
            result = helper(*args, **kwargs)
            # A thin wrapper round another helper does whatever that one was told to.
            inner = [call.samples for call in self._calls[start:] if call.gives == gives]
            if len(inner) == 1 and inner[0].arrays:
                samples = inner[0]
            if (statistic := _finite(getattr(result, "statistic", None))) is not None:
                samples = replace(samples, statistics=(statistic,))
            self._calls.append(_Call(gives, samples, {id(part): part for part in _parts(result)}))
            return result

        return traced

    def _bound(self, results: object) -> dict[str, dict[str, Any]]:
        effects = find_effects(results)
        if not effects:
            raise ReviewerError(
                "The results have no dict with ci95 or p_value, so there is nothing to audit."
            )
        return {name: self._traced(effect) for name, effect in effects.items()}

    def _traced(self, effect: Effect) -> dict[str, Any]:
        reported = {key: effect[key] for key in ("ci95", "p_value") if effect.get(key) is not None}
        sources = {key: self._sources(key, value) for key, value in reported.items()}
        intervals, tests = sources.get("ci95", []), sources.get("p_value", [])
        if intervals and tests:
            # A constant, such as a p capped at 1.0, is one object however many calls returned it.
            nearest = min(((i, t) for i in intervals for t in tests), key=lambda pair: abs(pair[0] - pair[1]))
            intervals, tests = [nearest[0]], [nearest[1]]
        interval, test = (self._calls[found[0]].samples if found else None for found in (intervals, tests))
        value = _finite(effect.get("value"))
        mismatch: Mismatch | None
        if unknown := [key for key, found in sources.items() if not found]:
            detail = f"No traced call on an array returned its {' or its '.join(unknown)}."
            mismatch = (test and find_other_quantity(test, value)) or Mismatch(UNTRACED, detail)
        else:
            mismatch = self._mismatch(interval, test, value)
        return {
            "value": value,
            "ci95": [_finite(end) for end in interval_ends(effect.get("ci95"))] or None,
            "p_value": _finite(effect.get("p_value")),
            "interval": interval and interval.as_json(),
            "test": test and test.as_json(),
            "code": mismatch.code if mismatch else None,
            "detail": mismatch.detail if mismatch else None,
        }

    def _mismatch(
        self, interval: Samples | None, test: Samples | None, value: float | None
    ) -> Mismatch | None:
        given = [samples for samples in (interval, test) if samples]
        found = []
        if interval and test:
            found.append(find_mismatch(interval, test, value))
        if given and self._strict:
            found.append(find_strict_mismatch(given, value))
        if self._units:
            found.append(find_repeated_units(given, self._units))
        # A fault that is known says more than one that can't be ruled out.
        return min(filter(None, found), key=lambda mismatch: mismatch.code == UNTRACED, default=None)

    def _sources(self, key: str, value: object) -> list[int]:
        """The positions of the calls that returned this very object, or both of its ends."""
        ends = interval_ends(value) if key == "ci95" else []

        def returned(call: _Call) -> bool:
            by_ends = bool(ends) and all(id(end) in call.returned for end in ends)
            return by_ends or id(value) in call.returned

        calls = enumerate(self._calls)
        return [at for at, call in calls if call.gives == key and call.samples.arrays and returned(call)]


def _parts(result: object, depth: int = 0) -> Iterator[object]:
    """The result and the numbers in it. Whole numbers are left out: Python shares the small ones."""
    if isinstance(result, float | np.floating | np.ndarray):
        yield result
    elif depth < _DEPTH:
        members = result.values() if isinstance(result, Mapping) else ()
        attributes = getattr(result, "__dict__", {}).values()
        slots = [getattr(result, slot, None) for slot in getattr(type(result), "__slots__", ())]
        for part in (*(result if isinstance(result, list | tuple) else members), *attributes, *slots):
            yield from _parts(part, depth + 1)


def _finite(value: object) -> float | None:
    converted = number(value)
    return converted if converted is not None and math.isfinite(converted) else None


def _same(fresh: object, saved: object) -> bool:
    if isinstance(fresh, float) and isinstance(saved, float):
        return math.isclose(fresh, saved, rel_tol=1e-9)
    if isinstance(fresh, list) and isinstance(saved, list):
        return len(fresh) == len(saved) and all(map(_same, fresh, saved))
    return fresh == saved
