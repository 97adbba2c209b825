"""Loads a table's files into `raw_NAME`: trimmed and typed, an empty cell null, rows in file order.

DuckDB reads clean files directly. Any other file is staged: read in Python, which gives the same
rows for a clean file, and can say exactly what is wrong with a bad one.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import duckdb

from reviewer.common.connection import execute_with_progress
from reviewer.common.errors import ReviewerError
from reviewer.store.checks import Fault, faults_between, faults_within
from reviewer.store.raw_table import EXTRA, RawTable
from reviewer.study.schema import Table
from reviewer.study.settings import Settings
from reviewer.tables.column_matching import Naming, Positions
from reviewer.tables.formats import read_batches
from reviewer.tables.problems import Place, Problems, where
from reviewer.tables.read_duckdb import NOT_CLEAN, Shape, insert_statement, shape_of
from reviewer.tables.read_python import Announce, staged
from reviewer.tables.source import Source, Unpacked

# Python reads this many bytes in about the time that one query takes to start.
_SMALL = 100_000
_FEW_QUERIES = 20

# How DuckDB can read a file, or None if it can't. Files with one plan are read together.
_Plan = tuple[Shape, Positions] | None


class Unplaced(Exception):
    """A stored row is at fault, in a table whose earlier files this loader hasn't read."""


class Loader:
    """Loads one table, and gathers its `problems`, with their notices."""

    naming_class = Naming
    is_strict = True

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        table: Table,
        folder: Path,
        settings: Settings,
        announce: Announce,
    ) -> None:
        self.table = table
        self.problems = Problems()
        self._connection = connection
        self._raw = RawTable(connection, table)
        self._folder = folder
        self._encoding = settings.encoding
        self._naming = self.naming_class(table, settings.columns.get(table.name, {}))
        self._announce = announce
        # The files that gave the rows, in their order.
        self._sources: list[Source] = []
        self._read_all = False

    def create(self, files: Sequence[str], is_whole: bool = True) -> None:
        """Create the table. Without `is_whole` it may have more files, so these may lack a mapped column."""
        self._raw.create()
        self.append(files)
        self._read_all = True
        if is_whole:
            with self.problems.gathering():
                self._naming.check_all_found()

    def append(self, files: Sequence[str]) -> None:
        """Add the rows of more files."""
        unpacked = Unpacked()
        self._sources = [
            Source(self._folder / name, name, self._encoding, unpacked, self.is_strict) for name in files
        ]
        self._load_all(list(self._sources))

    def _load_all(self, sources: list[Source]) -> None:
        groups = _grouped([(self._plan(source), source) for source in sources])
        if len(groups) > _FEW_QUERIES:
            groups = _grouped(
                [(None if _is_small(run) else plan, one) for plan, run in groups for one in run]
            )
        for plan, group in groups:
            self._load(plan, group)

    def _plan(self, source: Source) -> _Plan:
        # Every defect's id and element has a rule that only Python applies, and there are never many.
        if self.table.name == "defects":
            return None
        try:
            shape = shape_of(self._connection, source, self._naming.recognise)
            return (shape, self._naming.positions(source.name, shape.header)) if shape else None
        except ReviewerError:
            return None

    def _load(self, plan: _Plan, sources: list[Source]) -> None:
        if self.problems.full or (plan and self._read_directly(*plan, sources)):
            return
        if plan is None or len(sources) == 1 or _is_small(sources):
            self._raw.make_room()
            self._stage(sources)
        else:
            self._load(plan, sources[: len(sources) // 2])
            self._load(plan, sources[len(sources) // 2 :])

    def _stage(self, sources: list[Source]) -> None:
        with staged(self._naming, sources, self.problems, self._announce) as insert:
            self._connection.execute(insert)

    def _read_directly(self, shape: Shape, positions: Positions, sources: list[Source]) -> bool:
        self._announce(sources, 0)
        filled = [*positions.own, EXTRA] if positions.extra else list(positions.own)
        self._raw.make_room(filled, is_large=not _is_small(sources))
        insert = insert_statement(self.table, shape, sources, positions, self._raw.stored_columns())
        try:
            if _is_small(sources):
                self._connection.execute(insert)
            else:
                execute_with_progress(self._connection, insert, lambda share: self._announce(sources, share))
        except NOT_CLEAN:
            return False
        except duckdb.Error as error:
            # A damaged Parquet file raises errors of every kind. If the machine is at fault, so will staging.
            if not shape.query or isinstance(error, duckdb.InterruptException):
                raise
            return False
        return True

    def check(self, whole: Collection[str] = ()) -> None:
        """Add to the problems any repeated key, and any id that one of the `whole` tables lacks."""
        faults = self._faults(whole)
        if not faults or self.problems.full:
            return
        if not self._read_all:
            raise Unplaced
        wanted = {row for fault in faults for row in (fault.row, fault.first) if row is not None}
        rows = zip(range(max(wanted) + 1), self._places(), strict=False)
        places = dict.fromkeys(wanted, (self.table.name, (0, 0))) | {
            row: at for row, at in rows if row in wanted
        }
        with self.problems.gathering():
            for row, problem, first in faults:
                if first is not None:
                    problem += f" The first is at {where(*places[first])}."
                file, place = places[row]
                self.problems.add(file, place, problem)

    def _faults(self, whole: Collection[str]) -> list[Fault]:
        return faults_within(self._connection, self.table) + faults_between(
            self._connection, self.table, whole
        )

    def _places(self) -> Iterator[tuple[str, Place]]:
        """Read the files again, to say where each stored row came from."""
        for source in self._sources:
            with (ignored := Problems()).gathering():
                for batch in read_batches(source, self._naming.recognise, ignored):
                    self._announce([source], 0)
                    self._naming.positions(source.name, batch.header)
                    yield from ((source.name, place) for place in batch.places)


def _grouped(planned: list[tuple[_Plan, Source]]) -> list[tuple[_Plan, list[Source]]]:
    return [(plan, [source for _, source in run]) for plan, run in groupby(planned, itemgetter(0))]


def _is_small(sources: Sequence[Source]) -> bool:
    try:
        return sum(source.checked_size() for source in sources) < _SMALL
    except ReviewerError:
        return True
