"""The tables of a study, and their columns.

A table or column marked `added` came after the first release, so a study may already use its name
for something else. Where the content doesn't fit, it is the user's own and never an error.
"""

from typing import Literal, NamedTuple

Kind = Literal["text", "count", "integer", "number", "flag", "moment"]


class Column(NamedTuple):
    name: str
    kind: Kind = "text"
    required: bool = False
    default: bool | str | None = None
    choices: tuple[str, ...] = ()
    added: bool = False


class Table(NamedTuple):
    name: str
    required: bool
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    added: bool = False


def _required(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name, required=True) for name in names)


def _texts(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name) for name in names)


def _added_texts(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name, added=True) for name in names)


_ARM = _texts("defect_id", "population", "pairing", "replicate")

TABLES = {
    table.name: table
    for table in (
        Table(
            "defects",
            True,
            ("defect_id",),
            (
                *_required("defect_id"),
                *_texts("page", "element", "expects", "dose", "description"),
                Column("blind", "flag", default=True),
                Column("expected_miss", "flag", default=False),
                Column("patch"),
            ),
        ),
        Table(
            "runs",
            True,
            ("run_id",),
            (
                *_required("run_id"),
                *_ARM,
                Column("target"),
                Column("started_at", "moment"),
                Column("cost", "number"),
                Column("detector_version"),
                Column("status", default="ok", choices=("ok", "failed")),
            ),
        ),
        Table("plan", False, (), (*_ARM, Column("sessions", "count"))),
        Table(
            "findings",
            True,
            ("run_id", "finding_id"),
            (
                *_required("run_id", "finding_id", "type"),
                *_texts("page", "element", "summary"),
                Column("affected", "count"),
                Column("certainty", default="certain", choices=("certain", "possible"), added=True),
                *_added_texts("fingerprint", "spellings", "also_at"),
            ),
        ),
        Table(
            "sessions",
            False,
            ("run_id", "session_id"),
            (
                *_required("run_id", "session_id"),
                *_texts("persona", "archetype"),
                Column("usable", "flag", default=True),
                Column("struggled", "flag"),
                Column("outcome"),
                Column("goal_page", added=True),
            ),
        ),
        Table(
            "evidence",
            False,
            (),
            (
                *_required("run_id", "finding_id", "session_id"),
                *_texts("page", "element"),
                Column("seq", "integer", added=True),
            ),
        ),
        Table(
            "events",
            False,
            ("run_id", "session_id", "seq"),
            (
                *_required("run_id", "session_id"),
                Column("seq", "integer", required=True),
                *_texts("time", "action", "page", "element", "state"),
                Column("valid", "flag", default=True),
                Column("to_page", added=True),
                Column("changed", "flag", added=True),
                Column("page_error", added=True),
                Column("http_status", "count", added=True),
                *_added_texts("agent_note", "screenshot", "spellings"),
            ),
        ),
        Table(
            "scanned",
            False,
            (),
            (*_required("run_id", "page"), Column("type"), Column("ok", "flag", default=True)),
            added=True,
        ),
        Table(
            "tested",
            False,
            (),
            (
                *_required("run_id", "test"),
                Column("outcome", required=True, choices=("passed", "failed", "flaky", "skipped")),
                Column("seconds", "number"),
            ),
            added=True,
        ),
    )
}
