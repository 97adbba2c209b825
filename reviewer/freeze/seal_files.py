"""The files of seals, in freeze/baselines/.

A seal's file is never overwritten. One of the wrong shape is an error, never an empty run.
Format 1 holds a control's findings and evidence. Format 2 holds all the content of any run.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from reviewer.common.files import safe_path
from reviewer.common.shape import Node
from reviewer.common.words import slug
from reviewer.freeze.documents import (
    MEBIBYTE,
    parse_document,
    read_recorded,
    render_document,
    required_items,
    write_document,
)
from reviewer.freeze.hashes import content_hash
from reviewer.freeze.run_content import RunContent, Values

SEALS = "freeze/baselines"
SEAL_FORMAT = 2
MAX_SEAL_BYTES = 256 * MEBIBYTE

_RUN = dict.fromkeys(("defect_id", "population", "pairing", "replicate", "target", "detector_version"), str)
_FINDING = dict.fromkeys(
    ("page", "element", "summary", "certainty", "fingerprint", "spellings", "also_at"), str
)
_EVIDENCE = {"session_id": str, "page": str, "element": str, "seq": int}
_SESSION = dict.fromkeys(("session_id", "persona", "archetype", "outcome", "goal_page"), str)
_SCANNED = {"page": str, "type": str, "ok": bool}
_EVENTS = {"session_id": str, "steps": int, "sha256": str}


@dataclass(frozen=True)
class Seal:
    """One run as it was sealed. `seeded_runs` counts those of its pairing that were there at the time."""

    path: str
    run_id: str
    content: RunContent
    seeded_runs: int
    format: int = SEAL_FORMAT

    @property
    def is_late(self) -> bool:
        """Whether it is a control that was sealed after a seeded run that relies on it."""
        return self.content.is_control and self.seeded_runs > 0

    def matches(self, present: RunContent | None) -> bool:
        """Tell whether a run is still as it was sealed. None is a run that is gone."""
        return present is not None and present.covered_by(self.format) == self.content


def draft_seal(run_id: str, content: RunContent, seeded_runs: int, moment: datetime) -> tuple[Seal, bytes]:
    """Make a seal and the bytes of its file, without writing it."""
    run = {name: content.run.get(name) for name in _RUN}
    heading = {"format": SEAL_FORMAT, "run_id": run_id, **run}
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
    seal_format = document["format"].required(int)
    parts = {"findings": [_finding(node) for node in required_items(document["findings"])]}
    if seal_format > 1:
        session = _SESSION | {"usable": bool, "struggled": bool}
        parts["sessions"] = [_values(node, session) for node in required_items(document["sessions"])]
        parts["scanned"] = [_values(node, _SCANNED) for node in required_items(document["scanned"])]
        parts["events"] = [_event_log(node) for node in required_items(document["events"])]
    # A failed run is never sealed.
    run = RunContent.of(_values(document, _RUN) | {"status": "ok"}, parts).covered_by(seal_format)
    run_id, seeded_runs = document["run_id"].required(str), document["seeded_runs"].required(int)
    return Seal(path, run_id, run, seeded_runs, seal_format)


def _values(node: Node, kinds: Mapping[str, type]) -> Values:
    node.required(dict)
    return {name: node[name].optional(kind) for name, kind in kinds.items()}


def _finding(node: Node) -> Values:
    finding = {"type": node["type"].required(str), **_values(node, _FINDING | {"affected": int})}
    return finding | {"evidence": [_values(row, _EVIDENCE) for row in required_items(node["evidence"])]}


def _event_log(node: Node) -> Values:
    return _values(node, _EVENTS) | {"pages": [page.required(str) for page in required_items(node["pages"])]}
