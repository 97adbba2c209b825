"""A template's `sql(...)`: the same read-only queries as `reviewer sql`."""

import re

from reviewer.common.errors import ReviewerError
from reviewer.common.sql_quoting import literal
from reviewer.publish.report.sources import Sources
from reviewer.publish.report.values import original, query_result
from reviewer.results.user_sql import read_query, saved_queries

MOST_ROWS = 10_000
_ORDERED = re.compile(r"\border\s+by\b", re.IGNORECASE)
_SHUFFLING = re.compile(
    r"\b(group\s+by|distinct|join|intersect|except|pivot|union(?!\s+all))\b", re.IGNORECASE
)


def run_query(sources: Sources, query: str) -> object:
    """Run a query, or the study's saved query of that name."""
    if path := saved_queries(sources.workspace.folder).get(query):
        query = read_query(path)
    columns, rows, has_more = sources.user_sql.run(query, sources.job, MOST_ROWS)
    if has_more:
        raise ReviewerError(f"the query gives more than the limit of {MOST_ROWS:,} rows.")
    # These can give their rows in another order each time, which would fail --check.
    if _SHUFFLING.search(query) and not _ORDERED.search(query):
        rows = sorted(rows, key=lambda row: [_order(cell) for cell in row])
    return query_result(columns, rows)


def _order(cell: object) -> tuple[bool, float, str]:
    return cell is None, cell if isinstance(cell, int | float) else 0, str(cell)


def as_literal(value: object) -> str:
    """Write a value for use inside a query."""
    plain = original(value)
    return literal(plain if plain is None or isinstance(plain, int | float) else str(plain))
