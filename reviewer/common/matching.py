"""Telling which of two lists' findings are the same, when their ids can't be trusted."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def without_counts(summary: str) -> str:
    """Also without a final s on words, which comes and goes with a count of one."""
    return re.sub(r"s\b", "", _NUMBER.sub("#", summary))


def pair_off(
    old: list[T], new: list[T], likenesses: Iterable[Callable[[T], Hashable]]
) -> tuple[list[tuple[T, T]], list[T], list[T]]:
    """The pairs, then what is left of `old` and of `new`. Give the strictest likeness first.

    Pairs are one to one, so that of two identical findings neither is lost.
    """
    pairs = []
    for likeness in likenesses:
        if not old or not new:
            break
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for position, item in enumerate(old):
            waiting[likeness(item)].append(position)
        left, unpaired = dict(enumerate(old)), []
        for item in new:
            if alike := waiting.get(likeness(item)):
                pairs.append((left.pop(alike.popleft()), item))
            else:
                unpaired.append(item)
        old, new = list(left.values()), unpaired
    return pairs, old, new
