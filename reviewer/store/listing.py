"""Lists of any length, read from the store a page at a time.

Tables are stored in the order in which they are shown, so a page of a whole table is a range of
positions. A filtered or sorted list keeps its positions in a scratch table.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple, overload

from reviewer.common.job import Job
from reviewer.common.sql_quoting import identifier, literal
from reviewer.store.store import Row, Store

PAGE = 128
_PAGES_KEPT = 64

# `blind` lists the findings of a BlindStore.
ListKind = Literal["finding", "verdict", "run", "blind"]


class ListedTable(NamedTuple):
    """How one kind of list reads its table. Each field but the last is SQL."""

    table: str
    position: str
    columns: str
    # A row's `run_id`, its own `id`, and the `label` by which a selection is summed up.
    identity: str
    # A query for the `place`, `call` and `stale` of each row that was ruled on.
    calls: str = ""
    is_stored_in_order: bool = True


def _calls_on(table: str, kind: str, id_column: str) -> str:
    return (
        f"SELECT place, call, stale FROM {table} JOIN calls USING (run_id)"
        f" WHERE id = {id_column} AND kind = '{kind}'"
    )


_WHAT_AND_WHERE = "type, page[:300] AS page, element[:300] AS element, summary[:300] AS summary"
LISTED: dict[ListKind, ListedTable] = {
    "finding": ListedTable(
        "findings",
        "place",
        f"place, run, run_id, finding_id, {_WHAT_AND_WHERE}, class, basis, certainty, defect_id,"
        " population, pairing",
        "run_id, finding_id AS id, class AS label",
        _calls_on("findings", "finding", "finding_id"),
    ),
    "verdict": ListedTable(
        "verdicts",
        "place",
        "place, run, run_id, defect_id, population, pairing, verdict, basis, outcome, reason, support,"
        " doubts, shown_caveats",
        "run_id, defect_id AS id, verdict AS label",
        _calls_on("verdicts", "verdict", "defect_id"),
    ),
    "run": ListedTable(
        "runs",
        "run",
        "run, run_id, defect_id, population, is_control, status, findings",
        "run_id, run_id AS id, status AS label",
    ),
    "blind": ListedTable(
        "findings",
        "place",
        f"place, finding_id, label, {_WHAT_AND_WHERE}",
        "'' AS run_id, finding_id AS id, type AS label",
        "SELECT place, call, false AS stale FROM calls",
        is_stored_in_order=False,
    ),
}


class Paged(Sequence[Row]):
    """Rows by index, of which only the pages last looked at are in memory."""

    def __init__(self, store: Store, kind: ListKind) -> None:
        self.store = store
        self.kind = kind
        self._listed = LISTED[kind]
        self._table, self._position, self._columns = self._listed[:3]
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
        """Return SQL for what is behind the list: each one's `index`, `run_id`, `id` and `label`."""
        raise NotImplementedError

    def _positions(self) -> str:
        """Return SQL for a table with the position of each finding or verdict behind the list."""
        raise NotImplementedError

    def _described(self, source: str, index: str) -> str:
        return f"SELECT {index} AS index, {self._listed.identity} FROM {source}"

    def members(self, indices: Collection[int], inverted: bool, limit: int) -> list[Row]:
        """Return what is behind these rows, or behind all the others."""
        operator = "NOT IN" if inverted else "IN"
        return self.store.rows(
            f"SELECT run_id, id, label FROM ({self._members()})"
            f" WHERE index {operator} (SELECT unnest({sorted(indices)}::INTEGER[]))"
            f" ORDER BY index, run_id, id LIMIT {limit}"
        )

    def index_of(self, run_id: str, id: str) -> int | None:
        """Return the index of the row that holds a finding or verdict, if the list has it."""
        sql = f"SELECT index FROM ({self._members()}) WHERE run_id = {literal(run_id)} AND id = {literal(id)}"
        index: int | None = self.store.value(sql)
        return index

    def count_ruled(self) -> int:
        """Count those behind the list with an undisputed call. The store's calls must be up to date."""
        # Joined to its members, a long list would be hashed whole. This way only the calls are.
        called = f"SELECT place FROM ({self._listed.calls}) WHERE call <> 'disputed'"
        count: int = self.store.value(f"SELECT count(*) FROM {self._positions()} WHERE place IN ({called})")
        return count


class Listing(Paged):
    """The rows that meet a condition. Until `finish`, a long filtered or sorted list has only its first page.

    `order` is SQL that sorts them, and `more_columns` maps further names to the SQL for their cells.
    """

    def __init__(
        self,
        store: Store,
        kind: ListKind,
        condition: str = "",
        order: str = "",
        more_columns: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(store, kind)
        for name, sql in (more_columns or {}).items():
            self._columns += f", left(({sql})::VARCHAR, 300) AS {identifier(name)}"
        self._condition = condition or "true"
        # A scan keeps the stored order. Without a sort it can stop at the first page, and needs less memory.
        self._sorting = "" if self._listed.is_stored_in_order else f"ORDER BY {self._position}"
        if order:
            self._sorting = f"ORDER BY {order}, {self._position}"
        # SQL for a table of the rows' positions, whose `rowid` is the index. A whole table needs none.
        self._matched: str | None = None
        if not condition and not order:
            self._count = store.value(f"SELECT count(*) FROM {self._table}")
            self.complete = True
            return
        first = store.rows(
            f"SELECT {self._columns} FROM {self._table} WHERE {self._condition} {self._sorting}"
            f" LIMIT {PAGE + 1}"
        )
        self._pages[0] = first[:PAGE]
        positions = [row[self._position] for row in first[:PAGE]]
        self._count, self.complete = len(positions), len(first) <= PAGE
        columns = f"unnest({positions}::INTEGER[]) AS {self._position}, unnest(range({self._count})) AS rowid"
        self._matched = f"(SELECT {columns})"

    @classmethod
    def of_runs(cls, store: Store, kind: ListKind, runs: Collection[int]) -> "Listing":
        """List the findings or verdicts of some runs, which are given by number."""
        return cls(store, kind, f"run IN ({', '.join(map(str, runs))})" if runs else "false")

    def finish(self, job: Job | None = None) -> "Listing":
        """Find the rest of the rows."""
        if not self.complete:
            with (job or Job()).watching(self.store.cursor):
                matched = self.store.scratch_table(
                    self,
                    f"SELECT {self._position} FROM {self._table} WHERE {self._condition} {self._sorting}",
                )
                count = self.store.value(f"SELECT count(*) FROM {matched}")
                self._matched = matched
                self._count, self.complete = count, True
        return self

    def _fetch(self, first: int, last: int) -> list[Row]:
        select = f"SELECT {self._columns} FROM {self._table} WHERE {self._position}"
        if self._matched is None:
            return self.store.rows(f"{select} BETWEEN {first} AND {last} ORDER BY {self._position}")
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
        return self._matched or self._table

    def _members(self) -> str:
        if self._matched is None:
            return self._described(self._table, self._position)
        joined = f"{self._table} JOIN {self._matched} AS matched USING ({self._position})"
        return self._described(joined, "matched.rowid")
