"""Groups and compares sequences, such as rows, the letters of labels or the parts of paths."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import takewhile
from typing import TypeVar

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")


def group_by(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """Gather the items under their keys. Both keep the order in which they first came."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def shared_length(sequences: Iterable[Sequence[Hashable]]) -> int:
    """Count the items with which all of the sequences start."""
    # Not os.path.commonprefix, which Python 3.15 deprecates.
    places = zip(*sequences, strict=False)
    return len(list(takewhile(lambda items: len(set(items)) == 1, places)))
