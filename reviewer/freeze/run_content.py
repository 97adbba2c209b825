"""A run's content: everything that scores it, whatever its rows' order, ids and files.

The query `frozen_run_content` defines it. A seal holds it whole, and the manifest holds its hash.
"""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from reviewer.common.connection import connect
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise
from reviewer.freeze.hashes import content_hash
from reviewer.store.sql import lookup
from reviewer.store.store import Store
from reviewer.study.folder import table_files
from reviewer.study.schema import TABLES
from reviewer.study.settings import Settings, read_settings

Values = dict[str, Any]
# Each part of a run, with what one of its rows is called.
PARTS = {"findings": "finding", "sessions": "session", "scanned": "scanned page", "events": "event log"}
RESULT_TABLES = ("runs", "findings", "evidence", "sessions", "scanned", "events")
_ROWS_AT_ONCE = 200_000
# What a seal of format 1 covers.
_FIRST_RUN = ("population", "pairing", "replicate")
_FIRST_FINDING = ("type", "page", "element", "summary", "affected")
_FIRST_EVIDENCE = ("session_id", "page", "element")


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

    def covered_by(self, seal_format: int) -> "RunContent":
        """Return what a seal of that format covers. The first covers only a control's findings."""
        if seal_format > 1:
            return self
        run = _only(self.run, (*_FIRST_RUN, "status") if self.is_control else self.run)
        findings = [
            _only(finding, _FIRST_FINDING)
            | {"evidence": [_only(row, _FIRST_EVIDENCE) for row in finding["evidence"]]}
            for finding in self.parts["findings"]
        ]
        return RunContent.of(run, {"findings": findings})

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


def read_contents(tables: DuckDBPyConnection, run_ids: Collection[str]) -> Iterator[tuple[str, RunContent]]:
    """Read the present content of those of these runs that the study has, in the study's order."""
    for batch in _batches(tables, run_ids):
        found: dict[str, dict[str, list[Values]]] = {run_id: {} for run_id in batch}
        rows = tables.execute(lookup("frozen_run_content"), {"run_ids": json.dumps(batch)}).fetchall()
        for run_id, part, content in rows:
            found[run_id].setdefault(part, []).append(json.loads(content))
        for run_id, parts in found.items():
            yield run_id, RunContent.of(parts["run"][0], parts)


def run_hashes(tables: DuckDBPyConnection) -> dict[str, str]:
    """Hash the content of every run. No row reaches Python, so this suits a study of any size."""
    query = (
        "SELECT run_id, sha256(string_agg(part || content, chr(10) ORDER BY part, content))"
        f" FROM ({lookup('frozen_run_content')}) GROUP BY run_id"
    )
    hashes = {}
    for batch in _batches(tables, None):
        found = dict(tables.execute(query, {"run_ids": json.dumps(batch)}).fetchall())
        hashes.update({run_id: found[run_id] for run_id in batch})
    return hashes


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


def _only(row: Values, names: Collection[str]) -> Values:
    return {name: row.get(name) for name in names}


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)
