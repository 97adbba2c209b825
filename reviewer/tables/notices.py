"""Gathers what is probably wrong in a table's files, but doesn't stop them from being read."""

from collections import Counter

from reviewer.common.text import pluralise

_MOST_FILES = 10


class Notices:
    """Keeps the first notice of each kind in each file, and counts the others."""

    def __init__(self) -> None:
        self._first: dict[str, dict[str, str]] = {}
        self._counts: Counter[tuple[str, str]] = Counter()

    def add(self, kind: str, file: str, notice: str, cells: int = 1) -> None:
        """Note something about `cells` cells of a file. `kind` completes "3 more files …"."""
        self._first.setdefault(kind, {}).setdefault(file, notice)
        self._counts[kind, file] += cells

    def forget(self, file: str) -> None:
        """Drop a file's notices, because it is left out or will be read again."""
        for kind, files in self._first.items():
            files.pop(file, None)
            del self._counts[kind, file]

    def messages(self) -> list[str]:
        messages = []
        for kind, files in self._first.items():
            for file, notice in list(files.items())[:_MOST_FILES]:
                others = self._counts[kind, file] - 1
                messages.append(
                    f"{notice} The file has {pluralise(others, 'more such cell')}." if others else notice
                )
            if rest := list(files)[_MOST_FILES:]:
                messages.append(f"{pluralise(len(rest), 'more file')} {kind}, starting with {rest[0]}.")
        return messages
