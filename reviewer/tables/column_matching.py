"""Which column of a file is which column of its table."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, quoted
from reviewer.common.words import fold_title
from reviewer.study.folder import SETTINGS_FILE
from reviewer.study.schema import Table
from reviewer.tables.header import distinct_titles
from reviewer.tables.problems import where
from reviewer.tables.source import BLANKS, Header


class Positions(NamedTuple):
    """Where each of the table's own columns is in a file, and each of the file's other columns."""

    own: dict[str, int]
    extra: dict[str, int]


class Naming:
    """A table's column names, and the user's own for them. A file may use either."""

    def __init__(self, table: Table, theirs: Mapping[str, str]) -> None:
        self.table = table
        self._required = [column.name for column in table.columns if column.required]
        # An empty title says that the user's column of this name is their own.
        self._disowned = {name for name, title in theirs.items() if not title and name not in self._required}
        self._theirs = {name: title for name, title in theirs.items() if name not in self._disowned}
        self._found: set[str] | None = None

    def recognise(self, cells: Sequence[str]) -> int:
        """Count the table's columns that a row names. It is 0 if a required one is missing."""
        matches = self.matches(cells)
        return len(matches) if all(name in matches for name in self._required) else 0

    def positions(self, file: str, header: Header) -> Positions:
        """Find the table's columns in a file's header."""
        return self._positions(file, header, self.matches(header.titles))

    def advice(self, name: str) -> str:
        """Return a sentence to add to the problem of a bad cell in this column, if there is one."""
        return ""

    def _positions(self, file: str, header: Header, matches: Mapping[str, list[int]]) -> Positions:
        problems = [self._missing(name, header) for name in self._required if name not in matches]
        if not matches and not problems:
            problems.append(f"it has none of the columns of {self.table.name}. {_listed(header)}")
        for name, indexes in matches.items():
            if len(indexes) > 1:
                both = " and ".join(f"{index + 1} ({quoted(header.titles[index])})" for index in indexes[:2])
                problems.append(f"columns {both} are both {name}. Rename or remove one.")
        if problems:
            raise ReviewerError(*(f"{where(file, header.place)}: {problem}" for problem in problems))
        own = {name: indexes[0] for name, indexes in matches.items()}
        self._found = {*(self._found or ()), *own}
        extra = {
            title: at for at, title in enumerate(distinct_titles(header.titles)) if at not in own.values()
        }
        for name in self.table.details:
            if name in extra and name not in own and name not in self._disowned:
                own[name] = extra.pop(name)
        return Positions(own, extra)

    def check_all_found(self) -> None:
        """After the last file: a mapped column that no file has is a mistake, not an empty column."""
        absent = [name for name in self._theirs if self._found is not None and name not in self._found]
        if absent:
            place = f"{SETTINGS_FILE}, [columns.{self.table.name}]"
            raise ReviewerError(
                *(
                    f"{place}: {name} is {quoted(self._theirs[name])}, but the table has no such column."
                    for name in absent
                )
            )

    def matches(self, titles: Sequence[str]) -> dict[str, list[int]]:
        """Find each column's titles. The user's names come first, and an exact spelling before a loose."""
        free: dict[str, list[int]] = {}
        for index, title in enumerate(titles):
            free.setdefault(fold_title(title), []).append(index)
        mapped = {fold_title(title) for title in self._theirs.values()}
        names = [column.name for column in self.table.columns if not column.detail]
        ours = [
            (name, name) for name in names if fold_title(name) not in mapped and name not in self._disowned
        ]
        matches: dict[str, list[int]] = {}
        for name, title in [*self._theirs.items(), *ours]:
            if name not in matches and (loose := free.get(fold_title(title))):
                matches[name] = [index for index in loose if titles[index].strip(BLANKS) == title] or loose
        return matches

    def _missing(self, name: str, header: Header) -> str:
        section = f"[columns.{self.table.name}] in {SETTINGS_FILE}"
        if name in self._theirs:
            wanted = f"{quoted(self._theirs[name])}, which {section} gives for {name},"
            return f"the column {wanted} is missing. {_listed(header)}"
        return (
            f"the column '{name}' is missing. {_listed(header)}"
            f' If it has another name, put {name} = "that name" under {section}.'
        )


def _listed(header: Header) -> str:
    return f"The header is: {one_line(', '.join(header.titles), 160)}."
