"""Loads a table's files into `raw_NAME`: trimmed and typed, an empty cell null, rows in file order.

DuckDB reads clean files directly. Any other file is staged: read in Python, which gives the same
rows for a clean file, and can say exactly what is wrong with a bad one.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import duckdb

from reviewer.common.connection import execute_with_progress
from reviewer.common.errors import ReviewerError
from reviewer.store.checks import Fault, faults_between, faults_within
from reviewer.store.raw_table import EXTRA, RawTable
from reviewer.study import format1
from reviewer.study.schema import Table
from reviewer.study.settings import Settings
from reviewer.tables.column_matching import Naming
from reviewer.tables.formats import read_batches
from reviewer.tables.problems import Place, Problems, where
from reviewer.tables.read_duckdb import NOT_CLEAN, Shape, insert_statement, shape_of
from reviewer.tables.read_python import Announce, stage
from reviewer.tables.source import Source, Unpacked

# Python reads this many bytes in about the time that one query takes to start.
_SMALL = 100_000
_FEW_QUERIES = 20

_Group = tuple[Shape | None, list[Source]]


class Unplaced(Exception):
    """A stored row is at fault, in a table whose earlier files this loader hasn't read."""


def load_table(
    connection: duckdb.DuckDBPyConnection,
    table: Table,
    folder: Path,
    files: Sequence[str],
    settings: Settings,
    announce: Announce = lambda sources, share: None,
    is_whole: bool = True,
) -> list[str]:
    """Create and check the table in the connection's default database, and return its notices.

    Without `is_whole` these may be only some of the table's files, and so may lack a mapped column.
    """
    loader = Loader(connection, table, folder, settings, announce)
    loader.create(files, is_whole)
    loader.report(faults_within(connection, table))
    loader.problems.raise_any()
    return loader.notices


class Loader:
    """Loads one table, and gathers its problems and notices."""

    def __init__(
        self,
        connection: duckdb.DuckDBPyConnection,
        table: Table,
        folder: Path,
        settings: Settings,
        announce: Announce = lambda sources, share: None,
    ) -> None:
        self.table = table
        self.problems = Problems()
        self._connection = connection
        self._raw = RawTable(connection, table)
        self._folder = folder
        self._encoding = settings.encoding
        self._naming = Naming(table, settings.columns.get(table.name, {}), settings.format == 1)
        self._announce = announce
        self._sources: list[Source] = []
        self._read_all = False
        self._left_out: set[str] = set()
        # In format 1, the files that may hold something else.
        self._doubtful: set[str] = set()

    @property
    def notices(self) -> list[str]:
        """What is probably wrong in the files that were read, but doesn't stop the study from opening."""
        return self.problems.notices.messages()

    def create(self, files: Sequence[str], is_whole: bool = True) -> None:
        """Create the table from these files."""
        self._raw.create()
        self.append(files, is_whole)
        self._read_all = True
        if is_whole:
            with self.problems.gathering():
                self._naming.check_all_found()

    def append(self, files: Sequence[str], is_whole: bool = False) -> None:
        """Add the rows of more files. `is_whole` says that the table has no others."""
        unpacked = Unpacked()
        is_strict = not self._naming.is_format_1
        self._sources = [
            Source(self._folder / name, name, self._encoding, unpacked, is_strict) for name in files
        ]
        if self._naming.is_format_1:
            self._doubtful = format1.doubtful_files(self.table, files, is_whole)
        on_trial = [
            one for one in self._sources if one.name in self._doubtful and format1.is_later_form(one.name)
        ]
        self._load_grouped(self._sources[: len(self._sources) - len(on_trial)])
        if on_trial:
            self._load_on_trial(on_trial)

    def _load_grouped(self, sources: list[Source]) -> None:
        groups = _grouped([(self._shape(source), source) for source in sources])
        if len(groups) > _FEW_QUERIES:
            groups = _grouped(
                [(None if _is_small(run) else shape, one) for shape, run in groups for one in run]
            )
        for shape, group in groups:
            self._load(shape, group)

    def _load_on_trial(self, sources: list[Source]) -> None:
        """Keep the rows of those files whose keys and ids fit the rows that are already loaded."""
        [(earlier_rows,)] = self._connection.execute(f"SELECT count(*) FROM raw_{self.table.name}").fetchall()
        loaded = {name.removeprefix("raw_") for (name,) in self._connection.execute("SHOW TABLES").fetchall()}
        self._raw.make_room()
        self._connection.begin()
        self._stage(sources)
        faults = faults_within(self._connection, self.table)
        faults += faults_between(self._connection, self.table, loaded)
        faults = [fault for fault in faults if fault.row >= earlier_rows]
        if not faults:
            self._connection.commit()
            return
        self._connection.rollback()
        for source in sources:
            self.problems.notices.forget(source.name)
        if len(sources) == 1:
            self._leave_out(sources[0].name, faults[0].problem)
        else:
            self._load_on_trial(sources[: len(sources) // 2])
            self._load_on_trial(sources[len(sources) // 2 :])

    def leave_out_if_all_doubtful(self, problem: str) -> None:
        """Empty the table if every one of its files may hold something else, and say why."""
        if self._doubtful and len(self._doubtful) == len(self._sources) and self._read_all:
            self._connection.execute(f"DELETE FROM raw_{self.table.name}")
            for name in sorted(self._doubtful - self._left_out):
                self._leave_out(name, problem)

    def _stage(self, sources: list[Source]) -> None:
        left_out = stage(
            self._connection, self._naming, sources, self.problems, self._announce, self._doubtful
        )
        for name, problem in left_out.items():
            self._leave_out(name, problem)

    def _leave_out(self, name: str, problem: str) -> None:
        self._left_out.add(name)
        self.problems.notices.forget(name)
        notice = format1.left_out_notice(self.table.name, name, problem)
        self.problems.notices.add(f"left out of the {self.table.name} table", name, notice)

    def _shape(self, source: Source) -> Shape | None:
        # Every defect's id and element has a rule that only Python applies, and there are never many.
        if self.table.name == "defects":
            return None
        try:
            return shape_of(self._connection, source, self._naming.recognise)
        except ReviewerError:
            return None

    def _load(self, shape: Shape | None, sources: list[Source]) -> None:
        if self.problems.full or (shape and self._read_directly(shape, sources)):
            return
        if shape is None or len(sources) == 1 or _is_small(sources):
            self._raw.make_room()
            self._stage(sources)
        else:
            self._load(shape, sources[: len(sources) // 2])
            self._load(shape, sources[len(sources) // 2 :])

    def _read_directly(self, shape: Shape, sources: list[Source]) -> bool:
        self._announce(sources, 0)
        try:
            positions = self._naming.positions(sources[0].name, shape.header)
            filled = [*positions.own, EXTRA] if positions.extra else list(positions.own)
            self._raw.make_room(filled, is_large=not _is_small(sources))
            insert = insert_statement(self.table, shape, sources, positions, self._raw.stored_columns())
            if _is_small(sources):
                self._connection.execute(insert)
            else:
                execute_with_progress(self._connection, insert, lambda share: self._announce(sources, share))
        except (ReviewerError, *NOT_CLEAN):
            return False
        except duckdb.Error as error:
            # A damaged Parquet file raises errors of every kind. If the machine is at fault, so will staging.
            if not shape.query or isinstance(error, duckdb.InterruptException):
                raise
            return False
        return True

    def report(self, faults: Sequence[Fault]) -> None:
        """Add faults of stored rows to the problems, reading the files again to find where those rows are."""
        if not faults or self.problems.full:
            return
        if not self._read_all:
            raise Unplaced
        wanted = {fault.row for fault in faults} | {
            fault.first for fault in faults if fault.first is not None
        }
        places = {}
        for row, place in zip(range(max(wanted) + 1), self._places(), strict=False):
            if row in wanted:
                places[row] = place
        unknown = (self.table.name, (0, 0))
        with self.problems.gathering():
            for fault in faults:
                first = (
                    ""
                    if fault.first is None
                    else f" The first is at {where(*places.get(fault.first, unknown))}."
                )
                self.problems.add(*places.get(fault.row, unknown), fault.problem + first)

    def _places(self) -> Iterator[tuple[str, Place]]:
        for source in self._sources:
            if source.name in self._left_out:
                continue
            with (ignored := Problems()).gathering():
                for batch in read_batches(source, self._naming.recognise, ignored):
                    self._announce([source], 0)
                    self._naming.positions(source.name, batch.header)
                    yield from ((source.name, place) for place in batch.places)


def _grouped(shaped: list[tuple[Shape | None, Source]]) -> list[_Group]:
    runs = groupby(shaped, lambda pair: (pair[0], format1.is_written_by_us(pair[1].name)))
    return [(shape, [source for _, source in run]) for (shape, _), run in runs]


def _is_small(sources: Sequence[Source]) -> bool:
    try:
        return sum(source.checked_size() for source in sources) < _SMALL
    except ReviewerError:
        return True
