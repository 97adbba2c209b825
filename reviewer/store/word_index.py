"""Tells where in a large findings table a word can be, so that a filter needn't search all of it.

For each column and each block of rows, the distinct words are joined into one lower-case text. Searching
those is many times quicker than searching the rows. The index is made in memory, and only on request,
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
_indexes: WeakKeyDictionary[Store, str] = WeakKeyDictionary()


class Whereabouts(NamedTuple):
    """The columns that may hold a word, and the first and last place at which they may."""

    columns: set[str]
    first: int
    last: int


def whereabouts(store: Store, word: str) -> Whereabouts | None:
    """Look a word or a phrase up, or give None if the store has no index."""
    if (index := _indexes.get(store)) is None:
        return None
    has_each = " AND ".join(f"contains(text, lower({literal(part)}))" for part in word.split(" "))
    rows = store.cursor.execute(
        f"SELECT name, start FROM {index} WHERE text IS NULL OR {has_each}"
    ).fetchall()
    starts = [start for _, start in rows] or [0]
    return Whereabouts({name for name, _ in rows}, min(starts), max(starts) + BLOCK - 1)


def make_index(store: Store, columns: Mapping[str, str]) -> None:
    """Give a large store its index. `columns` has the SQL for each name's cells."""
    count = store.value("SELECT count(*) FROM findings")
    if count <= BLOCK or store in _indexes:
        return
    index = store.scratch_table(store, "SELECT '' AS name, 0 AS start, '' AS text LIMIT 0")
    # One block of one column at a time, which needs little memory.
    for start in range(0, count, BLOCK):
        block = f"findings WHERE place BETWEEN {start} AND {start + BLOCK - 1}"
        for name, cell in columns.items():
            store.cursor.execute(
                f"INSERT INTO {index} SELECT {literal(name)}, {start},"
                f" CASE WHEN strlen(text) <= {_LONGEST_TEXT} THEN lower(text) END"
                " FROM (SELECT coalesce(string_agg(DISTINCT word, ' '), '') AS text FROM"
                " (SELECT unnest(string_split(cell, ' ')) AS word FROM"
                f" (SELECT DISTINCT {cell} AS cell FROM {block})))"
            )
    _indexes[store] = index
