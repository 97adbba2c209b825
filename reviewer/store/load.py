"""Chooses the loader for a study's format, and loads one table by itself."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from reviewer.store.format1 import Format1Loader
from reviewer.store.loader import Loader
from reviewer.study.schema import Table
from reviewer.study.settings import Settings
from reviewer.tables.read_python import Announce

LOADERS: dict[int, type[Loader]] = {1: Format1Loader, 2: Loader}


def load_table(
    connection: duckdb.DuckDBPyConnection,
    table: Table,
    folder: Path,
    files: Sequence[str],
    settings: Settings,
    announce: Announce = lambda sources, share: None,
    is_whole: bool = True,
) -> list[str]:
    """Create and check the table in the connection's default database, and return its notices."""
    loader = LOADERS[settings.format](connection, table, folder, settings, announce)
    loader.create(files, is_whole)
    loader.check()
    loader.problems.raise_any()
    return loader.problems.notices.messages()
