"""In a small study, planning a query costs more than running it, so DuckDB is told to plan less."""

import duckdb

from reviewer.common.sql_quoting import literal
from reviewer.store.sql import lookup

FEW_ROWS = 20_000
_NEEDED_OPTIMIZERS = {"filter_pushdown", "unused_columns", "empty_result_pullup", "deliminator"}


def tune_if_small(connection: duckdb.DuckDBPyConnection) -> bool:
    """Say whether the loaded tables are small. The settings hold for every cursor of the connection."""
    [(rows,)] = connection.execute(lookup("study_rows")).fetchall()
    if rows >= FEW_ROWS:
        return False
    optimizers = {name for (name,) in connection.execute("FROM duckdb_optimizers()").fetchall()}
    needless = literal(",".join(optimizers - _NEEDED_OPTIMIZERS))
    connection.execute(
        f"SET disabled_optimizers = {needless}; SET threads = 1; SET force_compression = 'uncompressed'"
    )
    return True
