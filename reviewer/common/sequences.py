"""Compares sequences, such as the letters of labels or the parts of paths."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import takewhile


def shared_length(sequences: Iterable[Sequence[Hashable]]) -> int:
    """Count the items with which all of the sequences start."""
    # Not os.path.commonprefix, which Python 3.15 deprecates.
    places = zip(*sequences, strict=False)
    return len(list(takewhile(lambda items: len(set(items)) == 1, places)))
