"""Tells where in a large findings table a word can be, so that a filter needn't search all of it.

For each column and each block of rows, the distinct values are joined into one lower-case text. Searching
those is many times quicker than searching the rows. The index is made in memory when it is first needed,
so a command that never filters doesn't pay for it.
"""

from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from reviewer.common.sql_quoting import literal
from reviewer.store.store import Store

# One of DuckDB's row groups, which a range of places lets it skip. A smaller table is searched as it is.
BLOCK = 122_880
# A longer text is not kept, and its block is always searched.
_LONGEST_TEXT = 2_000_000
_indexes: WeakKeyDictionary[Store, str | None] = WeakKeyDictionary()


class Whereabouts(NamedTuple):
    """The columns that may hold a word, and the first and last place at which they may."""

    columns: set[str]
    first: int
    last: int


def whereabouts(store: Store, columns: Mapping[str, str], word: str) -> Whereabouts | None:
    """Look a word up, or give None if the table is small. `columns` has the SQL for each name's cells."""
    if store not in _indexes:
        _indexes[store] = _make_index(store, columns)
    if _indexes[store] is None:
        return None
    may_hold = f"text IS NULL OR contains(text, lower({literal(word)}))"
    rows = store.cursor.execute(f"SELECT name, start FROM {_indexes[store]} WHERE {may_hold}").fetchall()
    starts = [start for _, start in rows] or [0]
    return Whereabouts({name for name, _ in rows}, min(starts), max(starts) + BLOCK - 1)


def _make_index(store: Store, columns: Mapping[str, str]) -> str | None:
    count = store.value("SELECT count(*) FROM findings")
    if count <= BLOCK:
        return None
    index = store.scratch_table(store, "SELECT '' AS name, 0 AS start, '' AS text LIMIT 0")
    # One block of one column at a time, which needs little memory.
    for start in range(0, count, BLOCK):
        block = f"findings WHERE place BETWEEN {start} AND {start + BLOCK - 1}"
        for name, cell in columns.items():
            store.cursor.execute(
                f"INSERT INTO {index} SELECT {literal(name)}, {start},"
                f" CASE WHEN strlen(text) <= {_LONGEST_TEXT} THEN lower(text) END"
                " FROM (SELECT coalesce(string_agg(cell, chr(10)), '') AS text FROM"
                f" (SELECT DISTINCT {cell} AS cell FROM {block}))"
            )
    return index
