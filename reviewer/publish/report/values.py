"""The values that a template works with. Each prints as Markdown in which users' text stays text."""

from collections.abc import Iterator, Sequence
from typing import Any

from reviewer.common import markdown
from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import pluralise, quoted
from reviewer.render.answer_text import NO_FIGURE


class Escaped(markdown.Markdown):
    """A text from the study, escaped. It remembers the original, so that an id can be passed on."""

    _original: str

    def __new__(cls, text: str) -> "Escaped":
        escaped = super().__new__(cls, markdown.escape(text))
        escaped._original = text
        return escaped


def original(value: object) -> object:
    """Give back the value that the study holds: unescaped, and taken out of a query's only cell."""
    if isinstance(value, _Rows):
        value = value.value
    return value._original if isinstance(value, Escaped) else value


def written(value: object) -> str:
    """Write a number with thousands marked, true and false in words, and nothing as a dash."""
    if value is None:
        return NO_FIGURE
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{int(value):,}"
    if isinstance(value, float):
        # Rounded, because the last digits of a sum depend on the order of its rows.
        return f"{float(f'{float(value):.12g}'):,}"
    if isinstance(value, list):
        return markdown.Markdown(", ".join(map(written, value)))
    return value if isinstance(value, str) else str(value)


def paragraphs(*blocks: str | None) -> str:
    """Join blocks of Markdown, leaving out those that are empty."""
    return "\n\n".join(filter(None, blocks))


def _for_template(cell: Any) -> object:
    if isinstance(cell, list):
        return [_for_template(item) for item in cell]
    if isinstance(cell, dict):
        return {Escaped(key): _for_template(item) for key, item in cell.items()}
    return Escaped(cell) if isinstance(cell, str) else cell


class QueryRow:
    """One row of a query. A cell is `row.name`, `row["name"]` or `row[0]`."""

    def __init__(self, columns: Sequence[str], cells: Sequence[object]) -> None:
        self._columns = columns
        self._cells = [_for_template(cell) for cell in cells]

    def __getitem__(self, key: str | int) -> object:
        if isinstance(key, int):
            return self._cells[key]
        if key not in self._columns:
            raise ReviewerError(f"the query has no column {quoted(key)}. {suggestion(key, self._columns)}")
        return self._cells[self._columns.index(key)]

    def __iter__(self) -> Iterator[object]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)

    def __str__(self) -> str:
        return written(self._cells)


class _Rows:
    """The rows of a query. One cell prints as its value, and any other result as a table."""

    _columns: Sequence[str]
    _rows: list[QueryRow]

    def __iter__(self) -> Iterator[QueryRow]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, key: Any) -> object:
        if not isinstance(key, str):
            return self._rows[key]
        if len(self._rows) != 1:
            raise ReviewerError(f"{quoted(key)} needs one row, but the query gives {len(self._rows):,}.")
        return self._rows[0][key]

    def __str__(self) -> str:
        return written(self.value) if self._is_one_cell else self.table

    @property
    def _is_one_cell(self) -> bool:
        return len(self._rows) == len(self._columns) == 1

    @property
    def value(self) -> object:
        if not self._is_one_cell:
            shape = f"{pluralise(len(self._rows), 'row')} of {pluralise(len(self._columns), 'column')}"
            raise ReviewerError(f"one value is needed here, but the query gives {shape}.")
        return self._rows[0][0]

    @property
    def table(self) -> str:
        return markdown.table(self._columns, [[written(cell) for cell in row] for row in self._rows])


class _Result(_Rows):
    def __bool__(self) -> bool:
        return bool(self.value if self._is_one_cell else self._rows)

    def __eq__(self, other: object) -> bool:
        return original(self) == original(other)

    def __hash__(self) -> int:
        return hash(original(self))


class _Whole(_Rows, int):
    """A query that gives one whole number, which a template can also do sums with."""

    __bool__ = int.__bool__


class _Fraction(_Rows, float):
    """A query that gives one number with a fraction."""

    __bool__ = float.__bool__


def query_result(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> _Rows:
    """Wrap a query's rows, so that a template can print them, loop over them or use their only cell."""
    only_cell = rows[0][0] if len(rows) == len(columns) == 1 else None
    result: _Rows = _Result()
    if type(only_cell) is int:
        result = _Whole(only_cell)
    elif type(only_cell) is float:
        result = _Fraction(only_cell)
    result._columns, result._rows = columns, [QueryRow(columns, row) for row in rows]
    return result


def listed(value: Any) -> list[str]:
    """Read a template's argument as ids: one, a list of them, or the first column of a query."""
    if isinstance(value, _Rows):
        value = [row[0] for row in value]
    items = [value] if isinstance(value, str | int) else value
    return ["" if item is None else str(original(item)) for item in items]
