"""Parquet files, with every column as text."""

from collections.abc import Iterator, Sequence

import duckdb

from reviewer.common import limits
from reviewer.common.connection import connect, exact_path
from reviewer.common.errors import ReviewerError
from reviewer.common.sql_quoting import identifier
from reviewer.common.text import one_line
from reviewer.tables.problems import Place, Problems
from reviewer.tables.source import Batch, Header, Recogniser, Source, in_batches, is_empty, too_long


def text_query(connection: duckdb.DuckDBPyConnection, source: Source) -> tuple[Header, str]:
    """The header, and a query that gives the columns as text: c0, c1 and so on."""
    path = exact_path(source.path)
    [(rows, unpacked)] = connection.execute(
        f"SELECT (SELECT num_rows FROM parquet_file_metadata({path})),"
        f" (SELECT sum(total_uncompressed_size) FROM parquet_metadata({path}))"
    ).fetchall()
    if rows > limits.ROWS:
        raise ReviewerError(f"{source.name} has more than the limit of {limits.ROWS:,} rows.")
    source.check_unpacked(unpacked or 0, source.checked_size())
    scan = f"read_parquet({path}, hive_partitioning = false)"
    columns = [column[:2] for column in connection.execute(f"DESCRIBE FROM {scan}").fetchall()]
    source.check_width(len(columns))
    cells = (f"{_as_text(identifier(name), kind)} AS c{index}" for index, (name, kind) in enumerate(columns))
    # A file states the size of a repeated text only once.
    lengths = [f"coalesce(sum(strlen({identifier(name)})), 0)" for name, kind in columns if kind == "VARCHAR"]
    [(length,)] = connection.execute(f"SELECT {' + '.join(['count(*)', *lengths])} FROM {scan}").fetchall()
    source.check_unpacked(length, length)
    return Header(tuple(name for name, _ in columns)), f"SELECT {', '.join(cells)} FROM {scan}"


def _as_text(column: str, kind: str) -> str:
    if kind.endswith(("]", ")")) and not kind.startswith("DECIMAL"):
        return f"to_json({column})::VARCHAR"
    if kind in ("FLOAT", "DOUBLE"):
        # A data frame turns a column of whole numbers into floats as soon as one is missing.
        return rf"nullif(regexp_replace({column}::VARCHAR, '\.0$|^-?nan$', ''), '')"
    if kind == "BLOB":
        return f"coalesce(try(decode({column})), {column}::VARCHAR)"
    if kind == "TIMESTAMP WITH TIME ZONE":
        return f"make_timestamp(epoch_us({column}))::VARCHAR || 'Z'"
    return f"{column}::VARCHAR"


def batches(source: Source, recognise: Recogniser, problems: Problems, size: int) -> Iterator[Batch]:
    try:
        with connect() as connection:
            header, query = text_query(connection, source)
            yield from in_batches(header, _rows(source, connection.execute(query)), size)
    except (duckdb.Error, UnicodeError) as error:
        raise ReviewerError(f"{source.name} is not a readable Parquet file: {one_line(error)}") from error


def _rows(source: Source, result: duckdb.DuckDBPyConnection) -> Iterator[tuple[Place, Sequence[str]]]:
    for number, values in enumerate(iter(result.fetchone, None), 1):
        cells = [value or "" for value in values]
        if sum(map(len, cells)) > limits.ROW_CHARACTERS:
            raise too_long(source.name, (number, number))
        if not is_empty(cells):
            yield (number, number), cells
