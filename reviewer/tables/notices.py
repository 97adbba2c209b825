"""Gathers what is probably wrong in a table's files, but doesn't stop them from being read."""

from typing import NamedTuple

from reviewer.common.text import pluralise

_MOST_FILES = 10


class _Notice(NamedTuple):
    kind: str
    file: str
    text: str
    cells: int


class Notices(list[_Notice]):
    def add(self, kind: str, file: str, notice: str, cells: int = 1) -> None:
        """Note something about `cells` cells of a file. `kind` completes "3 more files …"."""
        self.append(_Notice(kind, file, notice, cells))

    def messages(self) -> list[str]:
        """Give the first notice of each kind in each file, and count the others."""
        kinds: dict[str, dict[str, list[_Notice]]] = {}
        for notice in self:
            kinds.setdefault(notice.kind, {}).setdefault(notice.file, []).append(notice)
        messages = []
        for kind, files in kinds.items():
            for alike in list(files.values())[:_MOST_FILES]:
                others = sum(notice.cells for notice in alike) - 1
                more = f" The file has {pluralise(others, 'more such cell')}." if others else ""
                messages.append(alike[0].text + more)
            if rest := list(files)[_MOST_FILES:]:
                messages.append(f"{pluralise(len(rest), 'more file')} {kind}, starting with {rest[0]}.")
        return messages
