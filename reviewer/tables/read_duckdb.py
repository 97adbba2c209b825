"""The fast way in: DuckDB reads clean files itself, and gives up at the first cell that isn't plain."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import duckdb

from reviewer.common.connection import exact_path
from reviewer.common.limits import ROW_CHARACTERS
from reviewer.common.spreadsheet import MARK
from reviewer.common.sql_quoting import is_addressable, literal
from reviewer.common.words import FALSE_WORDS, TRUE_WORDS
from reviewer.study.schema import Column, Table
from reviewer.tables.cell_notices import SPREADSHEET_ERRORS
from reviewer.tables.cells import has_rule
from reviewer.tables.column_matching import Positions
from reviewer.tables.dates import ISO_MOMENT
from reviewer.tables.formats import JSON_FORMS
from reviewer.tables.formats.delimited import plain_layout
from reviewer.tables.formats.parquet import text_query
from reviewer.tables.source import BLANKS, Header, Recogniser, Source

# What DuckDB raises about a file's content, rather than about the machine.
NOT_CLEAN = (
    duckdb.InvalidInputException,
    duckdb.ConversionException,
    duckdb.NotImplementedException,
    UnicodeError,
)
_GIVE_UP = "error('not plain')"
_TEXT = r'"([^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-cA-CefEF][0-9a-fA-F]{3})*"'
_PLACE = rf"\[{_TEXT}, ?({_TEXT}|null)\]"
_JSON_LISTS = {
    "spellings": rf"\[({_TEXT}(, ?{_TEXT})*)?\]",
    "also_at": rf"\[({_PLACE}(, ?{_PLACE})*)?\]",
}
_PLAIN = {
    "count": ("[0-9]{1,18}", "BIGINT"),
    "integer": ("-?[0-9]{1,18}", "BIGINT"),
    "number": (r"-?[0-9]{1,18}(\.[0-9]{1,20})?", "DOUBLE"),
    "moment": (f"{ISO_MOMENT}Z?", "TIMESTAMP"),
}


class Shape(NamedTuple):
    """Files of one shape can be read by one query."""

    header: Header
    separator: str = ""
    is_packed: bool = False
    query: str = ""  # for a Parquet file

    def scan(self, sources: Sequence[Source]) -> str:
        """The files' rows as SQL for a FROM clause, with the text columns c0, c1 and so on."""
        if self.query:
            lengths = " + ".join(f"coalesce(strlen(c{n}), 0)" for n in range(len(self.header.titles)))
            return f"(FROM ({self.query}) WHERE if({lengths} > {ROW_CHARACTERS}, {_GIVE_UP}, true))"
        compression = "gzip" if self.is_packed else "none"
        options = f"header = true, delim = {literal(self.separator)}, compression = '{compression}'"
        return csv_scan([exact_path(source.path) for source in sources], len(self.header.titles), options)


def csv_scan(paths: Sequence[str], width: int, options: str) -> str:
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    return (
        f"read_csv([{', '.join(paths)}], columns = {{{columns}}}, auto_detect = false,"
        f" hive_partitioning = false, quote = '\"', escape = '\"', {options})"
    )


def shape_of(connection: duckdb.DuckDBPyConnection, source: Source, recognise: Recogniser) -> Shape | None:
    """Return the shape of a file that looks clean, and None for any other."""
    if source.checked_size() == 0 or source.form in ("xlsx", *JSON_FORMS) or not is_addressable(source.path):
        return None
    if source.form == "parquet":
        try:
            header, query = text_query(connection, source)
        except (duckdb.Error, UnicodeError):
            return None
        return None if MARK in header.titles else Shape(header, query=query)
    layout = plain_layout(source, recognise)
    if layout is None or MARK in layout.header.titles:
        return None
    # DuckDB drops a last line that is longer than its buffer, without an error.
    if not source.has_only_short_lines():
        return None
    return Shape(layout.header, layout.separator, source.is_packed)


def trimmed(cell: str, composed: bool = False) -> str:
    """A cell without blanks at its ends, null if empty. Most are plain ASCII, and skip the slow part."""
    text = f"trim({cell}, {literal(BLANKS)})"
    return (
        f"CASE WHEN {cell} < '!' OR strlen({cell}) <> length({cell}) OR {cell}[-1] < '!'"
        f" THEN nullif({f'nfc_normalize({text})' if composed else text}, '') ELSE {cell} END"
    )


def filled_rows(scan: str, width: int, composed: Collection[int] = ()) -> str:
    """A scan's rows that aren't empty, trimmed. In the `composed` columns é is always one character."""
    cells = ", ".join(f"{trimmed(f'c{n}', n in composed)} AS c{n}" for n in range(width))
    filled = ", ".join(f"c{n}" for n in range(width))
    return f"(FROM (SELECT {cells} FROM {scan}) WHERE coalesce({filled}) IS NOT NULL)"


def is_composed(column: Column) -> bool:
    """Tell whether a column's accents are composed. Ids, file names and details stay exact."""
    return not column.detail and not column.name.endswith(("_id", "patch", "screenshot"))


def insert_statement(
    table: Table, shape: Shape, sources: Sequence[Source], positions: Positions, stored: Sequence[str]
) -> str:
    """Write SQL that adds the files' rows to `raw_NAME`, or raises one of NOT_CLEAN and adds none.

    `stored` names the columns that the table takes, in their order.
    """
    values = {column.name: literal(column.default) for column in table.columns}
    found = {column: positions.own[column.name] for column in table.columns if column.name in positions.own}
    values |= {column.name: _value(table, column, f"c{index}") for column, index in found.items()}
    extra = ", ".join(f"{literal(title)}: c{index}" for title, index in positions.extra.items())
    values["extra"] = f"MAP {{{extra}}}" if extra else "NULL"
    composed = [index for column, index in found.items() if is_composed(column)]
    rows = filled_rows(shape.scan(sources), len(shape.header.titles), composed)
    return f"INSERT INTO raw_{table.name} SELECT {', '.join(values[name] for name in stored)} FROM {rows}"


def _value(table: Table, column: Column, cell: str) -> str:
    def among(words: Sequence[str]) -> str:
        return f"lower({cell}) IN ({', '.join(map(literal, words))})"

    if column.kind in _PLAIN:
        pattern, kind = _PLAIN[column.kind]
        cases = f"WHEN regexp_full_match({cell}, '{pattern}') THEN {cell}::{kind} ELSE {_GIVE_UP}"
    elif column.kind == "flag":
        cases = (
            f"WHEN {cell} = 'true' THEN true WHEN {among(FALSE_WORDS)} THEN false"
            f" WHEN {among(TRUE_WORDS)} THEN true ELSE {_GIVE_UP}"
        )
    elif column.choices:
        cases = f"WHEN {among(column.choices)} THEN lower({cell}) ELSE {_GIVE_UP}"
    elif column.name in _JSON_LISTS:
        pattern = literal(_JSON_LISTS[column.name])
        cases = f"WHEN regexp_full_match({cell}, {pattern}) THEN {cell} ELSE {_GIVE_UP}"
    else:
        errors = ", ".join(map(literal, SPREADSHEET_ERRORS))
        # Every error starts with #, and comparing is many times quicker than starts_with.
        cases = f"WHEN {cell} > '#' AND {cell} < '$' AND list_contains([{errors}], {cell}) THEN {_GIVE_UP}"
        if has_rule(table, column):
            # A list of defects, or a replicate with a point.
            cases += f" WHEN starts_with({cell}, '[') OR ends_with({cell}, '.0') THEN {_GIVE_UP}"
        cases += f" ELSE {cell}"
    if_empty = _GIVE_UP if column.required else literal(column.default)
    return f"CASE WHEN {cell} IS NULL THEN {if_empty} {cases} END"
