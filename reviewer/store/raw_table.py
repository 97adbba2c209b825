"""The table `raw_NAME`, into which a study's files are loaded.

It always has every column of the schema. Storing millions of empty cells takes a fifth of a build, so a
column that a large file lacks is only declared, as a constant, until some file has it.
"""

from collections.abc import Collection

import duckdb

from reviewer.common.sql_quoting import identifier, literal
from reviewer.study.schema import Table

EXTRA = "extra"
_SQL_TYPES = {
    "text": "VARCHAR",
    "count": "BIGINT",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "flag": "BOOLEAN",
    "moment": "TIMESTAMP",
}


class RawTable:
    def __init__(self, connection: duckdb.DuckDBPyConnection, table: Table) -> None:
        self._connection = connection
        self._name = f"raw_{table.name}"
        self._types = {column.name: _SQL_TYPES[column.kind] for column in table.columns}
        self._types[EXTRA] = "MAP(VARCHAR, VARCHAR)"
        self._defaults = {column.name: column.default for column in table.columns}
        self._constants: set[str] | None = None

    def create(self, stored: Collection[str] | None = None) -> None:
        """Create the table with no rows. If `stored` is given, the other columns are constants."""
        self._constants = set() if stored is None else self._types.keys() - stored
        columns = []
        for name, kind in self._types.items():
            constant = f" AS ({literal(self._defaults.get(name))}::{kind})" if name in self._constants else ""
            columns.append(f"{identifier(name)} {kind}{constant}")
        self._connection.execute(f"CREATE OR REPLACE TABLE {self._name} ({', '.join(columns)})")

    def make_room(self, columns: Collection[str] | None = None, is_large: bool = False) -> None:
        """Prepare for rows that fill these columns, or by default any of them."""
        if is_large and not self._connection.execute(f"FROM {self._name} LIMIT 1").fetchall():
            self.create(columns)
        elif self._constant_columns().intersection(self._types if columns is None else columns):
            self._connection.execute(f"CREATE OR REPLACE TABLE {self._name} AS FROM {self._name}")
            self._constants = set()

    def stored_columns(self) -> list[str]:
        """List the columns that an INSERT must give, in their order."""
        return [name for name in self._types if name not in self._constant_columns()]

    def _constant_columns(self) -> set[str]:
        if self._constants is None:  # The table comes from an earlier cache.
            query = f"SELECT name FROM pragma_table_info('{self._name}') WHERE dflt_value IS NOT NULL"
            self._constants = {name for (name,) in self._connection.execute(query).fetchall()}
        return self._constants
