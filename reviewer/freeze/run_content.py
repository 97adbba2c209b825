"""A run's content: everything that scores it, whatever its rows' order, ids and files.

A seal holds it whole, and the manifest holds its hash. It is read from the tables as loaded, before any
scoring setting, under a `Cover` that says which columns count. Stored hashes depend on how it is spelled.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.sql_quoting import identifier
from reviewer.common.text import pluralise
from reviewer.freeze.cover import WHOLE, Cover
from reviewer.freeze.entries import is_portable
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.store.sql import lookup
from reviewer.store.store import Store
from reviewer.study.folder import table_files
from reviewer.study.schema import RESULT_TABLES, TABLES, Column
from reviewer.study.settings import Settings, read_settings

Values = dict[str, Any]
# Each part of a run, with what one of its rows is called.
PARTS = {
    "findings": "finding",
    "sessions": "session",
    "scanned": "scanned page",
    "events": "event log",
    "tested": "test",
    "pictures": "picture",
}
_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class RunContent:
    """A run's own columns, and the rows of each of its parts, sorted and without their empty cells."""

    run: Values
    parts: dict[str, list[Values]]

    @classmethod
    def of(cls, run: Values, parts: Mapping[str, list[Values]]) -> "RunContent":
        """Put rows in the one form in which they are compared."""
        return cls(_filled(run), {name: _sorted_rows(parts.get(name, [])) for name in PARTS})

    @property
    def digest(self) -> str:
        return content_hash(_text([self.run, self.parts]).encode())

    @property
    def is_control(self) -> bool:
        return not self.run.get("defect_id", "").replace(";", "").strip()

    def difference_from(self, earlier: "RunContent") -> str:
        """Say in a phrase how this differs from an earlier content of the run."""
        columns = {**earlier.run, **self.run}
        phrases = [f"its {name} changed" for name in columns if earlier.run.get(name) != self.run.get(name)]
        for name, noun in PARTS.items():
            before = Counter(map(_text, earlier.parts[name]))
            after = Counter(map(_text, self.parts[name]))
            gone, new = (before - after).total(), (after - before).total()
            changed = min(gone, new)
            for count, what in ((changed, "changed"), (gone - changed, "removed"), (new - changed, "added")):
                if count:
                    phrases.append(f"{pluralise(count, noun)} {what}")
        return ", ".join(phrases)


def read_contents(
    folder: Path, tables: DuckDBPyConnection, run_ids: Collection[str], cover: Cover = WHOLE
) -> Iterator[tuple[str, RunContent]]:
    """Read the present content of those of these runs that the study has, in the study's order."""
    files = WorkingFiles(folder)
    for batch in _batches(tables, run_ids):
        found: dict[str, dict[str, list[Values]]] = {run_id: defaultdict(list) for run_id in batch}
        wanted = {"run_ids": json.dumps(batch)}
        for run_id, part, content in tables.execute(_content_query(cover), wanted).fetchall():
            found[run_id][part].append(json.loads(content))
        if cover.pictures:
            for run_id, path in tables.execute(lookup("frozen_pictures"), wanted).fetchall():
                found[run_id]["pictures"].append({"path": path, "sha256": picture_hash(files, path)})
        for run_id, parts in found.items():
            yield run_id, RunContent.of(parts["run"][0], parts)


def picture_hash(files: WorkingFiles, path: str) -> str | None:
    """Hash a picture, or give None if the study has no such file."""
    try:
        hashes = files.hashes(path) if is_portable(path) and ".." not in path.split("/") else None
    except ReviewerError:
        return None
    return hashes.exact if hashes else None


def run_hashes(tables: DuckDBPyConnection, cover: Cover) -> dict[str, str]:
    """Hash the rows of every run. No row reaches Python, so this suits a study of any size."""
    query = (
        "SELECT run_id, sha256(string_agg(part || content, chr(10) ORDER BY part, content))"
        f" FROM ({_content_query(cover)}) GROUP BY run_id"
    )
    hashes = {}
    for batch in _batches(tables, None):
        found = dict(tables.execute(query, {"run_ids": json.dumps(batch)}).fetchall())
        hashes.update({run_id: found[run_id] for run_id in batch})
    return hashes


def _content_query(cover: Cover) -> str:
    """Write SQL that gives `run_id`, `part` and `content`, for the runs in the JSON list $run_ids."""
    parts = []
    for table, columns in cover.tables:
        if table == "findings":
            cells = {"cells": _named(columns), "evidence_cells": _named(cover.columns("evidence"))}
            parts.append(lookup("frozen_content_findings").format(**cells))
        elif table == "events":
            parts.append(lookup("frozen_content_events").format(values=", ".join(map(_value, columns))))
        elif table != "evidence":
            part = "run" if table == "runs" else table
            parts.append(lookup("frozen_content_rows").format(part=part, table=table, cells=_named(columns)))
    wanted = """SELECT unnest(from_json($run_ids, '["VARCHAR"]')) AS run_id"""
    return f"WITH wanted AS ({wanted})\n" + "UNION ALL\n".join(parts)


def _named(columns: Sequence[Column]) -> str:
    return ", ".join(f"{identifier(column.name)} := {_value(column)}" for column in columns)


def _value(column: Column) -> str:
    from reviewer.store import format1

    if column.kind != "text" or column.name in format1.SEALED_VERBATIM:
        return identifier(column.name)
    # A checkout may convert the line breaks inside a cell.
    return rf"replace({identifier(column.name)}, e'\r\n', e'\n')"


@contextmanager
def result_tables(folder: Path, store: Store | None = None) -> Iterator[DuckDBPyConnection]:
    """Give the result tables. Without a store they are read alone: they may load when the rest won't."""
    if store:
        yield store.cursor
        return
    from reviewer.store.load import load_table

    settings, files = Settings(), table_files(folder)
    with suppress(ReviewerError):
        settings = read_settings(folder)
    with connect() as connection:
        for name in RESULT_TABLES:
            load_table(connection, TABLES[name], folder, files[name], settings)
        yield connection


def _batches(tables: DuckDBPyConnection, run_ids: Collection[str] | None) -> Iterator[list[str]]:
    if run_ids is not None and not run_ids:
        return
    wanted = None if run_ids is None else set(run_ids)
    batch, rows = [], 0
    for run_id, size in tables.execute(lookup("frozen_run_sizes")).fetchall():
        if wanted is None or run_id in wanted:
            batch.append(run_id)
            rows += size
        if rows >= _ROWS_AT_ONCE:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def _filled(row: Values) -> Values:
    filled = {name: value for name, value in row.items() if value is not None}
    if "evidence" in filled:
        filled["evidence"] = _sorted_rows(filled["evidence"])
    return filled


def _sorted_rows(rows: list[Values]) -> list[Values]:
    return sorted(map(_filled, rows), key=_text)


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)
