"""The filter language, and its translation to SQL.

Terms are joined by "and". A term is a word, `column:value` or `column=value`; quotes hold spaces,
and a leading `-` turns it round. `:` matches exactly where some row has that very value, and
otherwise any part of it, so a list narrows while the value is still being typed.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from reviewer.common.sql_quoting import literal
from reviewer.common.text import quoted
from reviewer.store.list_columns import OWN_COLUMNS_FROM
from reviewer.store.listing import LISTED, ListKind
from reviewer.store.store import Store
from reviewer.store.word_index import make_index, whereabouts
from reviewer.study.schema import TABLES

_TERM = re.compile(r'(-?)(?:([\w.-]+)([:=]))?(?:"((?:[^"]|"")*)"?|(\S*))')


class Term(NamedTuple):
    column: str | None
    value: str
    exact: bool
    negated: bool


def parse_filter(text: str, columns: Collection[str]) -> list[Term]:
    """Split a filter into terms. What only looks like a column, as in `a:hover`, is a word."""
    terms = []
    for minus, column, operator, in_quotes, bare in _TERM.findall(text):
        value = in_quotes.replace('""', '"') or bare
        if column and column.lower() not in columns:
            column, operator, value = "", "", column + operator + value
        if value or operator == "=":
            terms.append(Term(column.lower() or None, value, operator == "=", bool(minus)))
    return terms


def exactly(column: str, value: str | None) -> str:
    """Write the term that matches just this value."""
    text = value or ""
    if re.fullmatch(r'[^\s"]+', text):
        return f"{column}={text}"
    escaped = text.replace('"', '""')
    return f'{column}="{escaped}"'


def misspelling(text: str, columns: Collection[str]) -> str:
    """Return a sentence about a term that looks like a mistyped column, or nothing if there is none."""
    from difflib import get_close_matches

    for _, column, _, _, _ in _TERM.findall(text):
        if len(column) > 2 and column.lower() not in columns:
            for near in get_close_matches(column.lower()[:50], columns, n=1, cutoff=0.7):
                return f"There is no column {quoted(column)}. Did you mean {quoted(near)}?"
    return ""


def matches(terms: list[Term], cells: Mapping[str, str]) -> bool:
    """Say whether a row passes a filter. This serves short lists that are not in the store."""

    def found(term: Term) -> bool:
        searched = [cells[term.column]] if term.column else cells.values()
        return any(
            term.value == cell if term.exact else term.value.lower() in cell.lower() for cell in searched
        )

    return all(found(term) != term.negated for term in terms)


class _Field(NamedTuple):
    """An expression on a table, and the key that joins that table to the list's own, if it is another."""

    expression: str
    table: str
    key: str = ""

    def on_list(self, condition: str) -> str:
        """Turn a condition on this table into one on the list's own."""
        if not self.key:
            return condition
        return f"{self.key} IN (SELECT {self.key} FROM {self.table} WHERE {condition})"


def _own(table: str, *names: str, **renamed: str) -> dict[str, _Field]:
    return _linked(table, "", *names, **renamed)


def _linked(table: str, key: str, *names: str, **renamed: str) -> dict[str, _Field]:
    columns = {name: name for name in names} | renamed
    return {name: _Field(f"{column}::VARCHAR", table, key) for name, column in columns.items()}


_RUN_COLUMNS = [one.name for one in TABLES["runs"].columns if one.name != "defect_id" and not one.detail]
_OF_RUNS = _linked("runs", "run", *_RUN_COLUMNS, run="run_id", detector="population")
_WHAT_AND_WHERE = _own("findings", "type", "page", "element", "summary")
_FIELDS = {
    "blind": _WHAT_AND_WHERE,
    "finding": _WHAT_AND_WHERE
    | _OF_RUNS
    | _own("findings", "class", "basis", "certainty", "affected")
    | _own("findings", "finding_id", finding="finding_id", id="finding_id")
    | _own("findings", "population", "pairing", "run_id", run="run_id")
    | _linked("arms", "run", "defect_id", defect="defect_id")
    | _linked("passing JOIN caveats USING (run, defect_id)", "finding", "caveat"),
    "verdict": _OF_RUNS
    | _own(
        "verdicts",
        "verdict",
        "basis",
        "outcome",
        "noticed",
        "reason",
        "support",
        "control_support",
        "marked",
        "defect_id",
        defect="defect_id",
    )
    | _own("verdicts", doubted="(doubts > 0)")
    | _linked("defects", "defect_id", "page", "element", "dose", "description", "blind", "expected_miss")
    | _linked("defects", "defect_id", "operator")
    | _linked("caveats", "(run, defect_id)", "caveat")
    | _linked("ruled_verdicts", "place", "as_ruled"),
    "run": _OF_RUNS
    | _own("runs", "findings", "defect_id", defect="defect_id", control="is_control")
    | _linked("verdicts", "run", "verdict", "basis")
    | _linked("caveats", "run", "caveat"),
}
_WORDS_SEARCH = {
    "blind": tuple(_WHAT_AND_WHERE),
    "finding": (
        "type",
        "page",
        "element",
        "summary",
        "class",
        "run",
        "population",
        "pairing",
        "id",
        "defect",
    ),
    "verdict": (
        "run",
        "defect",
        "population",
        "pairing",
        "verdict",
        "basis",
        "caveat",
        "description",
        "operator",
    ),
    "run": ("run", "defect", "population", "pairing", "target", "verdict", "failure", "commit", "seed"),
}
_LEADING = ("call", "class", "verdict", "basis", "caveat", "type", "defect", "run", "page")


class Filters:
    """Translates filters for one kind of list."""

    def __init__(self, store: Store, kind: ListKind) -> None:
        self._store = store
        self._kind = kind
        self._fields = dict(_FIELDS[kind])
        self._searched = list(_WORDS_SEARCH[kind])
        for table, key in OWN_COLUMNS_FROM.get(kind, {}).items():
            for title, sql in store.other_columns(table).items():
                name = re.sub(r"[^\w.-]+", "_", title.lower())
                if name not in self._fields:
                    self._fields[name] = _Field(sql, table, key)
                    self._searched.append(name)

    @property
    def columns(self) -> list[str]:
        """The names that a filter can use, the most useful first."""
        names = list(self._fields)
        if LISTED[self._kind].calls:
            names.append("call")
        return sorted(names, key=lambda name: _LEADING.index(name) if name in _LEADING else len(_LEADING))

    def condition(self, text: str) -> str:
        """Return SQL for the filter, which is empty if it lets everything through.

        `call:` and `as_ruled:` need the store's calls to be up to date.
        """
        conditions = []
        for term in parse_filter(text, self.columns):
            if term.column == "call":
                found = _call_condition(self._kind, term.value.lower() or "none")
            elif term.column:
                found = self._on_column(self._fields[term.column], term)
            else:
                found = self._anywhere(term.value)
            conditions.append(f"({found}) IS NOT true" if term.negated else f"({found})")
        return " AND ".join(conditions)

    def index_words(self) -> None:
        """Make later filters on a long list of findings quicker. They work meanwhile, on other threads."""
        if self._kind == "finding":
            make_index(self._store, self._own_cells())

    def _own_cells(self) -> dict[str, str]:
        fields = {name: self._fields[name] for name in self._searched}
        return {name: field.expression for name, field in fields.items() if field.table == "findings"}

    def _anywhere(self, word: str) -> str:
        """Return SQL that finds a word in any column. In a long list, it looks only where the word can be."""
        fields = {name: self._fields[name] for name in self._searched}
        own = self._own_cells()
        found = whereabouts(self._store, word) if self._kind == "finding" else None
        if found is None:
            return " OR ".join(_containing(field, word) for field in fields.values())
        conditions = [
            _containing(field, word)
            for name, field in fields.items()
            if name not in own and self._has_row(field, _containing(field._replace(key=""), word))
        ]
        if in_own := " OR ".join(_containing(fields[name], word) for name in own if name in found.columns):
            conditions.append(f"place BETWEEN {found.first} AND {found.last} AND ({in_own})")
        return " OR ".join(conditions) or "false"

    def _has_row(self, field: _Field, condition: str) -> bool:
        return bool(self._store.value(f"SELECT true FROM {field.table} WHERE {condition} LIMIT 1"))

    def _on_column(self, field: _Field, term: Term) -> str:
        if not term.value:
            return f"({field.on_list(field.expression + ' IS NOT NULL')}) IS NOT true"
        equal = f"{field.expression} = {literal(term.value)}"
        is_prose = term.column in ("summary", "description")
        if term.exact or (not is_prose and self._has_row(field, equal)):
            return field.on_list(equal)
        return _containing(field, term.value)


def _containing(field: _Field, part: str) -> str:
    return field.on_list(f"contains(lower({field.expression}), lower({literal(part)}))")


def _call_condition(kind: ListKind, value: str) -> str:
    wanted = {
        "none": "call IS NOT NULL",
        "any": "call IS NOT NULL",
        "stale": "stale",
    }.get(value, f"starts_with(call, {literal(value)})")
    has_it = f"place IN (SELECT place FROM ({LISTED[kind].calls}) WHERE {wanted})"
    return f"({has_it}) IS NOT true" if value == "none" else has_it
