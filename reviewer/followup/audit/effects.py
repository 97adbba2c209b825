"""Finding the claims in an analysis's results, and the faults that their numbers alone can show."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.limits import NESTING
from reviewer.common.words import parse_flag

ALPHA = 0.05
_ENDS = (("low", "high"), ("lower", "upper"), ("lo", "hi"))
_CORRECTED = re.compile(r"p_?(value)?_(holm|bonferroni|bh|fdr|adj|adjusted|corrected)")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SUMS = {"sum", "sums", "summed", "total"}
_TALLIES = {"n", "num", "count"}

Effect = Mapping[Any, Any]


class AuditProblem(NamedTuple):
    effect: str
    code: str
    detail: str


def find_effects(
    results: Any, keys: Collection[str] = ("ci95", "p_value"), name: str = "results"
) -> dict[str, Effect]:
    """Each object with one of the keys, by its name, or by its whole path where two share a name."""
    found = list(_objects(results, (), keys))
    uses = Counter(path[-1:] for path, _ in found)
    effects: dict[str, Effect] = {}
    for path, effect in found:
        label = ".".join(path if uses[path[-1:]] > 1 else path[-1:]) or _own_name(effect) or Path(name).stem
        effects[f"{label} ({len(effects) + 1})" if label in effects else label] = effect
    return effects


def _objects(
    node: Any, path: tuple[str, ...], keys: Collection[str], depth: int = 0
) -> Iterator[tuple[tuple[str, ...], Effect]]:
    if depth > NESTING:
        raise ReviewerError(f"The results are nested more than {NESTING} deep.")
    if isinstance(node, Mapping):
        if any(key in node for key in keys):
            yield path, node
        for key, child in node.items():
            yield from _objects(child, (*path, str(key)), keys, depth + 1)
    elif isinstance(node, list | tuple):
        for index, child in enumerate(node):
            if isinstance(child, Mapping | list | tuple):
                own = _own_name(child)
                place = (*path, own) if own else (*path[:-1], f"{''.join(path[-1:])}[{index}]")
                yield from _objects(child, place, keys, depth + 1)


def _own_name(node: Any) -> str:
    names = (node.get(key) for key in ("name", "effect", "id")) if isinstance(node, Mapping) else ()
    return next((name for name in names if isinstance(name, str) and name), "")


def number(value: Any) -> float | None:
    try:
        converted = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return None if math.isnan(converted) else converted


def flag(value: Any) -> bool | None:
    """Read a value as true or false. NumPy's booleans count too."""
    if isinstance(value, Mapping | list):
        return None
    return parse_flag(str(value))


def interval_ends(interval: Any) -> list[Any]:
    """The two ends as they were reported, or nothing if it isn't an interval."""
    if isinstance(interval, Mapping):
        return next(([interval[a], interval[b]] for a, b in _ENDS if a in interval and b in interval), [])
    try:
        return list(interval) if len(interval) == 2 and not isinstance(interval, str) else []
    except TypeError:
        return []


def interval_of(effect: Effect) -> list[float] | None:
    ends = [end for end in map(number, interval_ends(effect.get("ci95"))) if end is not None]
    return sorted(ends) if len(ends) == 2 else None


def unreadable_numbers(name: str, effect: Effect) -> Iterator[str]:
    """What was reported but couldn't be checked, so that it isn't taken to have passed."""
    if effect.get("ci95") is not None and interval_of(effect) is None:
        yield f"The ci95 of {name} is not two numbers, so it was not checked."
    if effect.get("p_value") is not None and number(effect["p_value"]) is None:
        yield f"The p_value of {name} is not a number, so it was not checked."


def problems_in_numbers(name: str, effect: Effect) -> Iterator[AuditProblem]:
    checks = {
        "interval_and_p_disagree": _interval_against_p,
        "record_and_summary_disagree": record_against_summary,
        "mean_labelled_as_sum": _sum_against_value,
    }
    for code, check in checks.items():
        if detail := check(effect):
            yield AuditProblem(name, code, detail)


def _interval_against_p(effect: Effect) -> str | None:
    interval, p = interval_of(effect), number(effect.get("p_value"))
    if interval is None or p is None:
        return None
    low, high = interval
    excludes = low > 0 or high < 0
    if (p > ALPHA) if excludes else (p < ALPHA):
        side = "excludes" if excludes else "includes"
        return f"The interval, {low:.4g} to {high:.4g}, {side} zero, but p is {p:.4g}."
    return None


def record_against_summary(effect: Effect) -> str | None:
    if not flag(effect.get("supported")):
        return None
    if flag(effect.get("significant_at_005")) is False:
        return "supported is true, but significant_at_005 is false."
    for key, value in effect.items():
        if _CORRECTED.fullmatch(str(key)) and (p := number(value)) is not None and p > ALPHA:
            return f"supported is true, but {key} is {p:.4g}."
    return None


def _sum_against_value(effect: Effect) -> str | None:
    value = number(effect.get("value"))
    for key, field in _own_fields(effect):
        words, part = {word.lower() for word in _WORDS.findall(key)}, number(field)
        if value and part and words & _SUMS and not words & _TALLIES and math.isfinite(value / part):
            whole = round(value / part)
            if whole > 1 and abs(part - value / whole) <= 0.001 * abs(value / whole):
                return f"{key} is {part:.6g}, which is the value, {value:.6g}, divided by {whole:,}."
    return None


def _own_fields(effect: Effect) -> Iterator[tuple[str, Any]]:
    """Its fields and those of its parts, other than parts with a value of their own."""
    for key, field in effect.items():
        if not isinstance(field, Mapping):
            yield str(key), field
        elif "value" not in field:
            yield from _own_fields(field)
