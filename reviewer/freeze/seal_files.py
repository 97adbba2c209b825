"""The files of seals, in freeze/baselines/.

A seal's file is never overwritten. One of the wrong shape is an error, never an empty run.
From format 3 on, a seal says which columns it covers, and has the hashes of its run's pictures.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from reviewer.common.files import safe_path
from reviewer.common.words import slug
from reviewer.freeze.cover import WHOLE, Cover, cover_in, earlier_cover
from reviewer.freeze.documents import (
    MEBIBYTE,
    checked,
    parse_document,
    read_recorded,
    render_document,
    write_document,
)
from reviewer.freeze.hashes import content_hash
from reviewer.freeze.run_content import PARTS, RunContent
from reviewer.study.schema import Column, Kind

SEALS = "freeze/baselines"
SEAL_FORMAT = 3
MAX_SEAL_BYTES = 256 * MEBIBYTE

_KINDS: dict[Kind, type] = {"count": int, "integer": int, "number": float, "flag": bool}
_EVENT_LOG = (Column("session_id"), Column("steps", "count"), Column("sha256"))
_PICTURE = (Column("path", required=True), Column("sha256"))


@dataclass(frozen=True)
class Seal:
    """One run as it was sealed. `seeded_runs` counts those of its pairing that were there at the time."""

    path: str
    run_id: str
    content: RunContent
    seeded_runs: int
    cover: Cover = WHOLE

    @property
    def is_late(self) -> bool:
        """Whether it is a control that was sealed after a seeded run that relies on it."""
        return self.content.is_control and self.seeded_runs > 0


def draft_seal(run_id: str, content: RunContent, seeded_runs: int, moment: datetime) -> tuple[Seal, bytes]:
    """Make a seal and the bytes of its file, without writing it."""
    run = {column.name: content.run.get(column.name) for column in WHOLE.columns("runs")}
    heading = {"format": SEAL_FORMAT, "run_id": run_id, **run, "covers": WHOLE.as_json()}
    document = render_document(
        heading | {"sealed_at": moment.isoformat(), "seeded_runs": seeded_runs, **content.parts}
    )
    # The hash keeps apart ids that differ only in case or punctuation, and two clones' seals of one run.
    path = f"{SEALS}/{slug(run_id, 60) or 'run'}-{content_hash(document)[:12]}.json"
    return Seal(path, run_id, content, seeded_runs), document


def write_seal(folder: Path, path: str, document: bytes) -> None:
    write_document(folder, path, document, MAX_SEAL_BYTES)


def seal_paths(folder: Path) -> list[str]:
    """List the files of all seals, superseded ones included."""
    return sorted(f"{SEALS}/{path.name}" for path in safe_path(folder, SEALS).glob("[!.]*.json"))


def read_seal(folder: Path, path: str) -> Seal:
    return parse_seal(path, read_recorded(folder, path, MAX_SEAL_BYTES))


def parse_seal(path: str, content: bytes) -> Seal:
    document = parse_document(path, content, SEAL_FORMAT)
    if document["format"] <= 2:
        cover = earlier_cover(document["format"])
    else:
        cover = cover_in(path, checked(path, document, _Covers)["covers"])
    values = checked(path, document, _seal_type(cover))
    # A failed run is never sealed.
    run = {column.name: values.get(column.name) for column in cover.columns("runs")} | {"status": "ok"}
    return Seal(path, values["run_id"], RunContent.of(run, values), values["seeded_runs"], cover)


class _Covers(TypedDict):
    covers: dict[str, str]


@cache
def _seal_type(cover: Cover) -> Any:
    """Declare the JSON of a seal that has this cover."""
    nested = {"findings": {"evidence": _rows(cover.columns("evidence"))}}
    parts = {
        table: _rows(columns, **nested.get(table, {})) for table, columns in cover.tables if table in PARTS
    }
    if "events" in parts:
        parts["events"] = _rows(_EVENT_LOG, pages=list[str])
    if cover.pictures:
        parts["pictures"] = _rows(_PICTURE)
    return _row(cover.columns("runs"), run_id=str, seeded_runs=int, **parts)


def _rows(columns: Sequence[Column], **keys: Any) -> Any:
    return list[_row(columns, **keys)]  # type: ignore[misc]


def _row(columns: Sequence[Column], **keys: Any) -> Any:
    for column in columns:
        kind = _KINDS.get(column.kind, str)
        keys[column.name] = kind if column.required else NotRequired[kind | None]
    return TypedDict("Row", keys)  # type: ignore[operator]
