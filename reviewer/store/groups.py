"""Like rows across runs, gathered to be ruled at once."""

from reviewer.common.job import Job
from reviewer.store.list_columns import Sorting
from reviewer.store.listing import PAGE, ListKind, Paged
from reviewer.store.store import Row, Store

GROUPED_BY = {"finding": ("type", "page", "element"), "verdict": ("defect_id", "population")}
_SORT_KEYS = {
    "rows": ("count(*)",),
    "type": ("min(type)",),
    "place": ("min(page)", "min(element)"),
    "defect": ("min(defect_id)",),
    "population": ("min(population)",),
}


class Groups(Paged):
    """A row has the group's key, its `count`, and `labels`: how many it has of each class or verdict.

    Its `verdicts` are the run and the defect of each verdict that it has, or that its findings are behind.
    """

    complete = True

    def __init__(
        self, store: Store, kind: ListKind, condition: str, job: Job, sorting: Sorting | None = None
    ) -> None:
        super().__init__(store, kind)
        self._key = ", ".join(GROUPED_BY[kind])
        with job.watching(store.cursor):
            self._grouped = store.scratch_table(
                self,
                f"SELECT place, min(place) OVER (PARTITION BY {self._key}) AS leader"
                f" FROM {self._table} WHERE {condition or 'true'} ORDER BY leader, place",
            )
            self._leaders = store.scratch_table(self, self._leaders_in_order(sorting or Sorting()))
        self._count = store.value(f"SELECT count(*) FROM {self._leaders}")
        self.total: int = store.value(f"SELECT count(*) FROM {self._grouped}")

    def _leaders_in_order(self, sorting: Sorting) -> str:
        if sorting.column not in _SORT_KEYS:
            return f"SELECT DISTINCT leader FROM {self._grouped} ORDER BY leader"
        direction = "DESC" if sorting.descending else "ASC"
        order = ", ".join(f"{key} {direction} NULLS LAST" for key in _SORT_KEYS[sorting.column])
        return (
            f"SELECT leader FROM {self._grouped} JOIN {self._table} USING (place)"
            f" GROUP BY leader ORDER BY {order}, leader"
        )

    def _joined(self) -> str:
        return (
            f"{self._table} JOIN {self._grouped} USING (place) JOIN {self._leaders} AS leaders USING (leader)"
        )

    def _fetch(self, first: int, last: int) -> list[Row]:
        label, judged = ("class", "class = 'hit'") if self.kind == "finding" else ("verdict", "true")
        return self.store.rows(
            f"SELECT leaders.rowid AS index, {self._key}, count(*) AS count, histogram({label}) AS labels,"
            f" list(DISTINCT [run_id, defect_id]) FILTER ({judged}) AS verdicts"
            f" FROM {self._joined()} WHERE leaders.rowid BETWEEN {first} AND {last}"
            " GROUP BY ALL ORDER BY index"
        )

    def _members(self) -> str:
        return self._described(self._joined(), "leaders.rowid")

    def _positions(self) -> str:
        return self._grouped

    def calls(self) -> dict[int, tuple[int, list[str]]]:
        """Return, for each group with calls in it, how many they are and which."""
        sql = (
            f"SELECT index, count(*), list(DISTINCT call) FROM ({self._members()})"
            f" JOIN calls USING (run_id, id) WHERE kind = '{self.kind}' AND call IS NOT NULL GROUP BY index"
        )
        return {index: (count, calls) for index, count, calls in self.store.cursor.execute(sql).fetchall()}

    def rows_in(self, index: int) -> list[Row]:
        """Return the first page of a group's own rows."""
        return self.store.rows(
            f"SELECT {self._columns} FROM {self._joined()} WHERE leaders.rowid = {index}"
            f" ORDER BY place LIMIT {PAGE}"
        )
