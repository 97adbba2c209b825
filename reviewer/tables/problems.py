"""Gathers what is wrong in a table's files, so that one reading reports it all."""

from collections.abc import Iterator
from contextlib import contextmanager

from reviewer.common.errors import ReviewerError
from reviewer.tables.notices import Notices

MOST = 20

# A row as a spreadsheet numbers it, and the line that it starts on in an editor.
Place = tuple[int, int]


def where(file: str, place: Place) -> str:
    row, line = place
    return f"{file}, row {row}" if row == line else f"{file}, row {row} (line {line})"


class _Enough(Exception):
    pass


class Problems:
    """A table's problems, which stop it from being used, and its `notices`, which don't."""

    def __init__(self) -> None:
        self.notices = Notices()
        self._found: list[tuple[str, Place, str]] = []

    def __bool__(self) -> bool:
        return bool(self._found)

    @property
    def full(self) -> bool:
        return len(self._found) > MOST

    def add(self, file: str, place: Place, problem: str) -> None:
        """Note a problem. Once there are enough, this leaves the enclosing `gathering` block."""
        self._found.append((file, place, f"{where(file, place)}: {problem}"))
        if self.full:
            raise _Enough

    @contextmanager
    def gathering(self, file: str = "") -> Iterator[None]:
        """A ReviewerError ends the block, and is noted with the rest."""
        try:
            yield
        except ReviewerError as error:
            self._found.extend((file, (0, 0), problem) for problem in error.problems)
        except _Enough:
            pass

    def messages(self) -> list[str]:
        found = sorted(self._found[:MOST], key=lambda problem: problem[:2])
        more = [f"… and more after these {MOST}."] if self.full else []
        return [message for *_, message in found] + more

    def raise_any(self) -> None:
        if self:
            raise ReviewerError(*self.messages())
