"""Lists of any length, read from the store a page at a time.

Tables are stored in the order in which they are shown, so a page of a whole table is a range of
positions. A filtered list keeps the positions that matched in a scratch table.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple, overload

from reviewer.common.job import Job
from reviewer.common.sql_quoting import literal
from reviewer.store.store import Row, Store

PAGE = 128
_PAGES_KEPT = 64


class Kind(NamedTuple):
    table: str
    position: str
    id: str
    columns: str


KINDS = {
    "finding": Kind(
        "findings",
        "place",
        "finding_id",
        "place, run, run_id, finding_id, type, page[:300] AS page, element[:300] AS element,"
        " summary[:300] AS summary, class, basis",
    ),
    "verdict": Kind(
        "verdicts",
        "place",
        "defect_id",
        "place, run, run_id, defect_id, population, pairing, verdict, basis, support, caveats, doubts",
    ),
    "run": Kind("runs", "run", "run_id", "run, run_id, defect_id, is_control, status, findings"),
}


def among(id_column: str, keys: Collection[tuple[str, str]]) -> str:
    """SQL for rows with one of these pairs of a run id and their own id."""
    values = ", ".join(f"({literal(run_id)}, {literal(id)})" for run_id, id in keys)
    return f"(run_id, {id_column}) IN (SELECT (col0, col1) FROM (VALUES {values}))" if keys else "false"


class Paged(Sequence[Row]):
    """Rows by index, of which only the pages last looked at are in memory."""

    def __init__(self, store: Store, kind: str) -> None:
        self.store = store
        self.kind = kind
        self._table, self._position, self._id, self._columns = KINDS[kind]
        self._pages: dict[int, list[Row]] = {}
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        if isinstance(index, slice):
            return [self[each] for each in range(self._count)[index]]
        number, offset = divmod(range(self._count)[index], PAGE)
        if (page := self._pages.get(number)) is None:
            if len(self._pages) > _PAGES_KEPT:
                self._pages = {}
            page = self._pages[number] = self._fetch(number * PAGE, (number + 1) * PAGE - 1)
        return page[offset]

    def _fetch(self, first: int, last: int) -> list[Row]:
        raise NotImplementedError

    def _members(self) -> str:
        """SQL for the findings or verdicts behind the list: `index`, `run_id`, `id`, and its `label`."""
        raise NotImplementedError

    def _positions(self) -> str:
        """SQL for a table with the position of each finding or verdict behind the list."""
        raise NotImplementedError

    def _described(self, source: str, index: str) -> str:
        label = {"finding": "class", "verdict": "verdict", "run": "status"}[self.kind]
        return f"SELECT {index} AS index, run_id, {self._id} AS id, {label} AS label FROM {source}"

    def members(self, indices: Collection[int], inverted: bool, limit: int) -> list[Row]:
        """What is behind these rows, or behind all the others."""
        chosen = f"index IN (SELECT unnest({sorted(indices)}::INTEGER[]))"
        return self.store.rows(
            f"SELECT run_id, id, label FROM ({self._members()}) WHERE {'NOT' * inverted} {chosen}"
            f" ORDER BY index, run_id, id LIMIT {limit}"
        )

    def index_of(self, run_id: str, id: str) -> int | None:
        sql = f"SELECT index FROM ({self._members()}) WHERE run_id = {literal(run_id)} AND id = {literal(id)}"
        index: int | None = self.store.value(sql)
        return index

    def count_among(self, keys: Collection[tuple[str, str]]) -> int:
        """How many of these pairs of a run id and an id are behind the list."""
        count: int = self.store.value(f"SELECT count(*) FROM ({self._members()}) WHERE {among('id', keys)}")
        return count

    def count_ruled(self) -> int:
        """How many behind the list have a call that isn't disputed. The store's calls must be up to date."""
        # Joined to its members, a long list would be hashed whole. This way only the calls are.
        called = (
            f"SELECT {self._position} FROM {self._table} JOIN calls USING (run_id)"
            f" WHERE id = {self._id} AND kind = '{self.kind}' AND call <> 'disputed'"
        )
        count: int = self.store.value(
            f"SELECT count(*) FROM {self._positions()} WHERE {self._position} IN ({called})"
        )
        return count


class Listing(Paged):
    """The rows that meet a condition. Until `finish`, a long filtered list has only its first page."""

    def __init__(self, store: Store, kind: str, condition: str = "", shuffle_seed: int | None = None) -> None:
        super().__init__(store, kind)
        self._condition = condition or "true"
        self._order = self._position
        self._matched: str | None = None
        if shuffle_seed is not None:
            self._order = f"md5({literal(f'{shuffle_seed}/')} || run_id || '/' || {self._id})"
        self._whole = not condition and shuffle_seed is None
        if self._whole:
            self._count = store.value(f"SELECT count(*) FROM {self._table}")
            self.complete = True
            return
        # A scan keeps the stored order, and without a sort it can stop at the first page.
        order = "" if shuffle_seed is None else f"ORDER BY {self._order}"
        first = store.rows(
            f"SELECT {self._columns} FROM {self._table} WHERE {self._condition} {order} LIMIT {PAGE + 1}"
        )
        self._first = self._pages[0] = first[:PAGE]
        self._count = len(self._first)
        self.complete = len(first) <= PAGE

    def finish(self, job: Job | None = None) -> "Listing":
        if not self.complete:
            with (job or Job()).watching(self.store.cursor):
                matched = self.store.scratch_table(
                    self,
                    f"SELECT {self._position} FROM {self._table}"
                    f" WHERE {self._condition} ORDER BY {self._order}",
                )
                count = self.store.value(f"SELECT count(*) FROM {matched}")
                self._matched, self._pages = matched, {}
                self._count, self.complete = count, True
        return self

    def _fetch(self, first: int, last: int) -> list[Row]:
        select = f"SELECT {self._columns} FROM {self._table} WHERE {self._position}"
        if self._whole:
            return self.store.rows(f"{select} BETWEEN {first} AND {last} ORDER BY {self._position}")
        if self._matched is None:
            return self._first
        positions = self.store.value(
            f"SELECT list({self._position} ORDER BY rowid) FROM {self._matched}"
            f" WHERE rowid BETWEEN {first} AND {last}"
        )
        rows = self.store.rows(
            f"{select} BETWEEN {min(positions)} AND {max(positions)}"
            f" AND {self._position} IN ({', '.join(map(str, positions))})"
        )
        by_position = {row[self._position]: row for row in rows}
        return [by_position[position] for position in positions]

    def _positions(self) -> str:
        if self._whole:
            return self._table
        return self._matched or f"(SELECT unnest({self._first_positions()}) AS {self._position})"

    def _first_positions(self) -> str:
        return f"{[row[self._position] for row in self._first]}::INTEGER[]"

    def _members(self) -> str:
        if self._whole:
            return self._described(self._table, self._position)
        if self._matched:
            return self._described(
                f"{self._table} JOIN {self._matched} AS matched USING ({self._position})", "matched.rowid"
            )
        positions = self._first_positions()
        return self._described(
            f"{self._table} WHERE {self._position} IN (SELECT unnest({positions}))",
            f"list_position({positions}, {self._position}) - 1",
        )
