"""The columns that a list can be sorted by, and the user's own columns that it can show."""

from typing import NamedTuple

from reviewer.store.listing import LISTED, ListKind
from reviewer.store.store import Store

_SITE = {"type": ("type",), "place": ("page", "element"), "page": ("page",), "element": ("element",)}
_OF_THE_RUN = {"run": ("run_id",), "population": ("population",), "pairing": ("pairing",)}
_SORT_KEYS: dict[ListKind, dict[str, tuple[str, ...]]] = {
    "blind": {**_SITE, "summary": ("summary",), "finding": ("label",)},
    "finding": {
        **_SITE,
        **_OF_THE_RUN,
        "summary": ("summary",),
        "class": ("class", "basis"),
        "certainty": ("certainty",),
        "defect": ("defect_id",),
    },
    "verdict": {
        **_OF_THE_RUN,
        "verdict": ("verdict", "basis"),
        "defect": ("defect_id",),
        "support": ("support",),
        "caveats": ("doubts", "shown_caveats"),
    },
}
# The tables whose own columns a list can show, each with the key that joins it to the list's table.
OWN_COLUMNS_FROM: dict[ListKind, dict[str, str]] = {
    "finding": {"findings": "", "runs": "run"},
    "verdict": {"defects": "defect_id", "runs": "run"},
    "run": {"runs": ""},
}
# Marks a user's column, so that its name can't be mistaken for one of ours.
OWN_PREFIX = "own:"


class Sorting(NamedTuple):
    """The column that a list is sorted by. With none, the list is in its usual order."""

    column: str = ""
    descending: bool = False

    @property
    def arrow(self) -> str:
        """The sign of the direction, which is empty for the usual order."""
        if not self.column:
            return ""
        return "↓" if self.descending else "↑"


def own_columns(store: Store, kind: ListKind) -> dict[str, str]:
    """Return SQL for each of the user's own columns that a list can show, by its prefixed name."""
    columns: dict[str, str] = {}
    for table, key in OWN_COLUMNS_FROM.get(kind, {}).items():
        for title, cell in store.other_columns(table).items():
            sql = f"{table}.{cell}"
            if key:
                sql = f"(SELECT {sql} FROM {table} WHERE {table}.{key} = {LISTED[kind].table}.{key})"
            columns.setdefault(OWN_PREFIX + title, sql)
    return columns


def order_by(store: Store, kind: ListKind, sorting: Sorting) -> str:
    """Return the SQL that sorts a list, which is empty for the usual order or an unknown column."""
    listed = LISTED[kind]
    keys = _SORT_KEYS[kind].get(sorting.column, ())
    if sorting.column == "call":
        keys = (f"(SELECT call FROM ({listed.calls}) AS called WHERE called.place = {listed.table}.place)",)
    elif sorting.column.startswith(OWN_PREFIX) and (sql := own_columns(store, kind).get(sorting.column)):
        # A user's cells are text, but 9 should come before 10.
        keys = (f"try_cast({sql} AS DOUBLE)", sql)
    direction = "DESC" if sorting.descending else "ASC"
    return ", ".join(f"{key} {direction} NULLS LAST" for key in keys)
