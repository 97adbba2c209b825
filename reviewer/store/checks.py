"""Finds repeated keys, and ids that point at nothing, in loaded tables. The SQL is in queries/checks/."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

import duckdb

from reviewer.common.errors import suggestion
from reviewer.common.text import one_line, pluralise, quoted
from reviewer.store.sql import model_sources
from reviewer.study.schema import TABLES, Table

_NAMING_SESSIONS = ("evidence", "events")
_TWO_SPELLINGS = (
    "is written in two ways that look alike, with its accents stored differently. Type both again."
)
_BLANK_IN_TOTALS = {"runs": "defect_id, population, pairing, target", "defects": "page, element, expects"}


class Fault(NamedTuple):
    row: int  # a rowid
    problem: str
    first: int | None = None  # the earlier row that this one repeats


def _sql(check: str, **names: str) -> str:
    return model_sources("checks")[check].format(**names)


def _ask(connection: duckdb.DuckDBPyConnection, check: str, table: Table, **names: str) -> list[Any]:
    return connection.execute(_sql(check, table=f"raw_{table.name}", **names)).fetchall()


def faults_within(connection: duckdb.DuckDBPyConnection, table: Table) -> list[Fault]:
    if not table.key:
        return []
    names = {"key": ", ".join(table.key), "first_column": table.key[0]}
    suspects = _sql(
        "suspect_events" if table.name == "events" else "suspects", table=f"raw_{table.name}", **names
    )
    faults = [
        Fault(row, f"duplicate {_named(table.key, values)}{_also(count - 2)}. Each must be unique.", first)
        for row, first, count, *values in _ask(connection, "repeated_keys", table, suspects=suspects, **names)
    ]
    if table.name != "events":
        faults += _look_alikes(connection, table, table.key, f"raw_{table.name}")
    if blank := _BLANK_IN_TOTALS.get(table.name):
        totals = _ask(connection, "totals", table, id=table.key[0], blank=blank)
        faults += [Fault(row, f"{quoted(id)} looks like a row of totals. Remove it.") for row, id in totals]
    return faults


def faults_between(
    connection: duckdb.DuckDBPyConnection, table: Table, whole: Collection[str]
) -> list[Fault]:
    """The table's ids that point at nothing. Only the `whole` tables can show that an id is unknown."""
    faults = []
    for parent in (TABLES[name] for name in table.parents if name in whole):
        if parent.name == "sessions" and not connection.execute("FROM raw_sessions LIMIT 1").fetchall():
            # The sessions are then those that are named, so two spellings of one would count twice.
            named = [
                f"SELECT run_id, session_id FROM raw_{name}" for name in _NAMING_SESSIONS if name in whole
            ]
            if named:
                faults += _look_alikes(connection, table, parent.key, f"({' UNION ALL '.join(named)})")
            continue
        check = "unknown_defects" if parent.name == "defects" else "unknown_ids"
        unknown = _ask(connection, check, table, parent=f"raw_{parent.name}", key=", ".join(parent.key))
        for row, count, *values in unknown:
            problem = f"{_named(parent.key, values)} is not in the {parent.name} table{_also(count - 1)}."
            faults.append(Fault(row, f"{problem} {_nearest(connection, parent, values)}"))
    return sorted(faults)


def _look_alikes(
    connection: duckdb.DuckDBPyConnection, table: Table, key: Sequence[str], rivals: str
) -> list[Fault]:
    """Find the table's ids that look just like another id among the `rivals`."""
    rows = _ask(connection, "look_alike_ids", table, key=", ".join(key), id=key[-1], rivals=rivals)
    return [Fault(row, f"{_named(key, values)} {_TWO_SPELLINGS}") for row, *values in rows]


def _named(key: Sequence[str], values: Sequence[object]) -> str:
    """Such as "finding_id 'f1' of run '002'"."""
    owners = [f"{name.removesuffix('_id')} {quoted(values[at])}" for at, name in enumerate(key[:-1])]
    return " of ".join([f"{key[-1]} {quoted(values[-1])}", *reversed(owners)])


def _also(others: int) -> str:
    return f" (also in {pluralise(others, 'later row')})" if others else ""


def _nearest(connection: duckdb.DuckDBPyConnection, parent: Table, values: Sequence[str]) -> str:
    *run, wrong = values
    within = "WHERE run_id = $2" if run else ""
    known = connection.execute(
        f"SELECT {parent.key[-1]} AS id FROM raw_{parent.name} {within}"
        " ORDER BY jaro_similarity(left(id, 200), left($1, 200)) DESC, id LIMIT 13",
        [wrong, *run],
    ).fetchall()
    ids = [one_line(id, 80) for (id,) in known]
    if any(normalize("NFC", id) == normalize("NFC", wrong) for (id,) in known):
        return f"It {_TWO_SPELLINGS}"
    # A spreadsheet turns 007 into 7.
    unpadded = [id for id in ids if id.lstrip("0") == wrong.removesuffix(".0").lstrip("0")]
    return f"Did you mean {unpadded[0]!r}? Ids are text." if unpadded else suggestion(wrong, sorted(ids))
