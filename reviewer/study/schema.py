"""The tables of a study, and their columns.

Loading, the views and the content of seals all follow from this file, so a new column is one line here.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Kind = Literal["text", "count", "integer", "number", "flag", "moment"]


class Column(NamedTuple):
    """`sealed` is false for bookkeeping that plays no part in a result, such as a run's cost.

    A `detail` is text that only some tools give, such as a snippet. It is read only under its exact title
    and kept as written, because rulings store digests of it. It is written only where a row has it.
    """

    name: str
    kind: Kind = "text"
    required: bool = False
    default: bool | str | None = None
    choices: tuple[str, ...] = ()
    sealed: bool = True
    detail: bool = False


class Table(NamedTuple):
    """No two rows have the same `key`. A row's ids must be in each of the tables that are its `parents`."""

    name: str
    columns: tuple[Column, ...]
    required: bool = False
    key: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()

    @property
    def details(self) -> list[str]:
        return [column.name for column in self.columns if column.detail]

    def other_cells(self, row: Mapping[str, Any]) -> dict[str, str]:
        """Return those of a stored row's details and the user's own cells that are filled, by title."""
        cells = [*((name, row[name]) for name in self.details), *(row["extra"] or {}).items()]
        return {title: cell for title, cell in cells if cell}


def _required(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name, required=True) for name in names)


def _texts(*names: str, sealed: bool = True) -> tuple[Column, ...]:
    return tuple(Column(name, sealed=sealed) for name in names)


def _details(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name, sealed=False, detail=True) for name in names)


_ARM = _texts("defect_id", "population", "pairing", "replicate", "target")

_DEFECTS = (
    *_required("defect_id"),
    *_texts("page", "element", "expects", "dose", "description"),
    Column("blind", "flag", default=True),
    Column("expected_miss", "flag", default=False),
    *_texts("patch", "operator", "should_check"),
)
_RUNS = (
    *_required("run_id"),
    *_ARM,
    Column("started_at", "moment", sealed=False),
    Column("cost", "number", sealed=False),
    Column("detector_version"),
    Column("status", default="ok", choices=("ok", "failed")),
    Column("exposed", "flag"),
    *_texts("closest_test", "screenshot"),
    *_texts("failure", "commit", "seed", "deviation", sealed=False),
    Column("attempts", "count", sealed=False),
    Column("reports", "count", sealed=False),
    *_details("defect_digest", "model", "tokens_in", "tokens_out"),
)
_PLAN = (*_ARM, Column("sessions", "count"))
_FINDINGS = (
    *_required("run_id", "finding_id", "type"),
    *_texts("page", "element", "summary"),
    Column("affected", "count"),
    Column("certainty", default="certain", choices=("certain", "possible")),
    *_texts("fingerprint", "spellings", "also_at"),
    Column("lookalike_round", sealed=False),
    *_details("line", "severity", "snippet"),
)
_SESSIONS = (
    *_required("run_id", "session_id"),
    *_texts("persona", "archetype"),
    Column("usable", "flag", default=True),
    Column("struggled", "flag"),
    *_texts("outcome", "goal_page", "failure"),
)
_EVIDENCE = (
    *_required("run_id", "finding_id", "session_id"),
    *_texts("page", "element"),
    Column("seq", "integer"),
    *_details("certainty"),
)
_EVENTS = (
    *_required("run_id", "session_id"),
    Column("seq", "integer", required=True),
    *_texts("time", "action", "page", "element", "state"),
    Column("valid", "flag", default=True),
    Column("to_page"),
    Column("changed", "flag"),
    Column("page_error"),
    Column("http_status", "count"),
    *_texts("agent_note", "screenshot", "spellings", "failure", "doubt", "obstacle", "failed_request"),
    Column("silent_ms", "count"),
    *_texts("broken_images", "abandoned_step"),
    Column("goal_in_view", "flag"),
    Column("mistaken", "flag"),
)
_SCANNED = (*_required("run_id", "page"), Column("type"), Column("ok", "flag", default=True))
_TESTED = (
    *_required("run_id", "test"),
    Column("outcome", required=True, choices=("passed", "failed", "flaky", "skipped")),
    Column("seconds", "number", sealed=False),
)

# Each table comes after its parents.
TABLES = {
    table.name: table
    for table in (
        Table("defects", _DEFECTS, required=True, key=("defect_id",)),
        Table("runs", _RUNS, required=True, key=("run_id",), parents=("defects",)),
        Table("plan", _PLAN, parents=("defects",)),
        Table("findings", _FINDINGS, required=True, key=("run_id", "finding_id"), parents=("runs",)),
        Table("sessions", _SESSIONS, key=("run_id", "session_id"), parents=("runs",)),
        Table("evidence", _EVIDENCE, parents=("runs", "findings", "sessions")),
        Table("events", _EVENTS, key=("run_id", "session_id", "seq"), parents=("runs", "sessions")),
        Table("scanned", _SCANNED, parents=("runs",)),
        Table("tested", _TESTED, parents=("runs",)),
    )
}
# The tables that hold what the runs gave. The others hold what was planned.
RESULT_TABLES = tuple(name for name, table in TABLES.items() if table.columns[0].name == "run_id")
