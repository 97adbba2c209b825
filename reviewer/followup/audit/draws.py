"""Runs an analysis on synthetic draws, to catch a record and a summary that agree only by luck."""

from collections.abc import Callable, Iterator
from typing import Any

from reviewer.common.errors import ReviewerError
from reviewer.followup.audit.effects import Effect, find_effects, flag, record_against_summary

_VERDICTS = ("supported", "significant_at_005")
Analysis = Callable[[int], tuple[Any, Any]]


def first_disagreement(analyse: Analysis, draws: int = 40) -> dict[str, Any] | None:
    """Find the first draw on which a record and its summary disagree. None means that all draws agreed.

    `analyse(seed)` is called for seeds from 0, and returns the two as results or as booleans. The answer
    has `seed`, `effect`, `code` and `detail`.
    """
    return next(_disagreements(analyse, draws), None)


def all_disagreements(analyse: Analysis, draws: int = 40) -> list[dict[str, Any]]:
    """List every effect on which a record and its summary disagree in some draw.

    Each is given once, as by `first_disagreement`, and also has the `seeds` of all the draws that show it.
    """
    by_effect: dict[str, dict[str, Any]] = {}
    for found in _disagreements(analyse, draws):
        by_effect.setdefault(found["effect"], found | {"seeds": []})["seeds"].append(found["seed"])
    return list(by_effect.values())


def _disagreements(analyse: Analysis, draws: int) -> Iterator[dict[str, Any]]:
    compared = 0
    for seed in range(draws):
        returned = analyse(seed)
        if not isinstance(returned, tuple | list) or len(returned) != 2:
            raise ReviewerError(
                f"For seed {seed}, the function must return two things: a record and a summary."
            )
        for name, record, summary in _matched(*returned):
            compared += 1
            if detail := _disagreement(record, summary):
                yield {"seed": seed, "effect": name, "code": "record_and_summary_disagree", "detail": detail}
    if not compared:
        raise ReviewerError(
            "No effect was in both the record and the summary with supported, significant_at_005 or"
            " p_value_holm, so nothing was compared."
        )


def _matched(record: Any, summary: Any) -> Iterator[tuple[str, Effect, Effect]]:
    ours, theirs = _claims(record), _claims(summary)
    if len(ours) == len(theirs) == 1:
        theirs = dict(zip(ours, theirs.values(), strict=True))
    return ((name, claim, theirs[name]) for name, claim in ours.items() if name in theirs)


def _claims(results: Any) -> dict[str, Effect]:
    if flag(results) is not None:
        return {"results": {"supported": results}}
    if found := find_effects(results, (*_VERDICTS, "p_value_holm")):
        return found
    named = results.items() if isinstance(results, dict) else ()
    return {str(name): {"supported": value} for name, value in named if flag(value) is not None}


def _disagreement(record: Effect, summary: Effect) -> str | None:
    for key in _VERDICTS:
        ours, theirs = flag(record.get(key)), flag(summary.get(key))
        if ours is not None and theirs is not None and ours != theirs:
            return f"{key} is {str(ours).lower()} in the record, and {str(theirs).lower()} in the summary."
    return record_against_summary({**summary, **record}) or record_against_summary({**record, **summary})
