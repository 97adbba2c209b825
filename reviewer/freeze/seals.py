"""Seals: what each control found, pinned before the seeded runs can colour anyone's view of it.

A seal is never overwritten. One of the wrong shape is an error, never an empty baseline.
"""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.files import safe_path
from reviewer.common.locks import record_lock
from reviewer.common.text import quoted
from reviewer.freeze.documents import (
    FORMAT,
    Node,
    parse_document,
    present_moment,
    read_limited,
    render_document,
    write_document,
)
from reviewer.freeze.hashes import content_hash
from reviewer.freeze.rescoring import up_to_date
from reviewer.store.store import Row
from reviewer.workspace import Workspace

BASELINES = "freeze/baselines"
MAX_SEAL_MIB = 256
_ARM = ("population", "pairing", "replicate")
_FINDING = ("type", "page", "element", "summary")
_EVIDENCE = ("session_id", "page", "element")

Ask = Callable[..., list[Row]]


@dataclass(frozen=True)
class Baseline:
    """A control's content, in an order of its own. Findings go without their ids, which may be renumbered."""

    arm: dict[str, str | None]
    findings: list[dict[str, Any]]

    @property
    def digest(self) -> str:
        return content_hash(ascii(self).encode())


@dataclass(frozen=True)
class Seal:
    path: str
    run_id: str
    baseline: Baseline
    # How many seeded runs of its pairing were there when it was sealed.
    seeded_runs: int


@dataclass(frozen=True)
class Sealing:
    """`seals` are the new ones; `already` has the run ids of those sealed before."""

    seals: list[Seal]
    already: list[str]

    @property
    def paths(self) -> list[str]:
        return [seal.path for seal in self.seals]


def seal(workspace: Workspace, run_ids: Iterable[str] | None = None, now: datetime | None = None) -> Sealing:
    """Seal these controls, or every one that didn't fail, unless it already is."""
    with record_lock(workspace.folder, "freeze"):
        workspace = up_to_date(workspace)
        controls = {row["run_id"]: row for row in workspace.store.query("sealable_controls")}
        wanted = list(controls if run_ids is None else dict.fromkeys(run_ids))
        for run_id in wanted:
            if run_id not in controls:
                hint = suggestion(run_id, controls)
                raise ReviewerError(f"{quoted(run_id)} is not a control run that succeeded. {hint}")
        if not controls and run_ids is None:
            raise ReviewerError("There is no control to seal. A control is a run with an empty defect_id.")
        sealed = {found.run_id for found in read_seals(workspace.folder)}
        baselines = present_baselines(workspace.store.query, [name for name in wanted if name not in sealed])
        seals = [
            _write(workspace.folder, run_id, baseline, controls[run_id]["seeded_runs"], present_moment(now))
            for run_id, baseline in baselines.items()
        ]
    return Sealing(seals, [name for name in wanted if name in sealed])


def _write(folder: Path, run_id: str, baseline: Baseline, seeded_runs: int, moment: datetime) -> Seal:
    content = render_document(
        {
            "format": FORMAT,
            "run_id": run_id,
            **baseline.arm,
            "sealed_at": moment.isoformat(),
            "seeded_runs": seeded_runs,
            "findings": baseline.findings,
        }
    )
    # The hash keeps apart ids that differ only in case or punctuation, and two clones' seals of one run.
    slug = "-".join(re.findall("[a-z0-9]+", run_id.lower()))[:60] or "run"
    path = f"{BASELINES}/{slug}-{content_hash(content)[:12]}.json"
    write_document(safe_path(folder, path), path, content, MAX_SEAL_MIB)
    return Seal(path, run_id, baseline, seeded_runs)


def seal_paths(folder: Path) -> list[str]:
    return sorted(f"{BASELINES}/{path.name}" for path in safe_path(folder, BASELINES).glob("[!.]*.json"))


def read_seals(folder: Path) -> list[Seal]:
    return [read_seal(folder, path) for path in seal_paths(folder)]


def read_seal(folder: Path, path: str) -> Seal:
    return parse_seal(path, read_limited(safe_path(folder, path), path, MAX_SEAL_MIB))


def parse_seal(path: str, content: bytes) -> Seal:
    def finding(node: Node) -> dict[str, Any]:
        node.required("type", str)
        evidence = [{key: row.optional(key, str) for key in _EVIDENCE} for row in node.children("evidence")]
        texts = {key: node.optional(key, str) for key in _FINDING}
        return texts | {"affected": node.optional("affected", int), "evidence": evidence}

    document = parse_document(path, content)
    arm = {key: document.optional(key, str) for key in _ARM}
    baseline = _in_order(arm, [finding(node) for node in document.children("findings")])
    return Seal(path, document.required("run_id", str), baseline, document.required("seeded_runs", int))


def present_baselines(ask: Ask, run_ids: list[str]) -> dict[str, Baseline]:
    """The content now of those runs that are controls and didn't fail."""
    arms: dict[str, dict[str, str | None]] = {}
    findings: dict[str, list[dict[str, Any]]] = {}
    for row in ask("baseline_findings", run_ids=json.dumps(run_ids)) if run_ids else []:
        arms[row["run_id"]] = {key: row[key] for key in _ARM}
        found = findings.setdefault(row["run_id"], [])
        if row["type"] is not None:
            found.append({key: row[key] for key in (*_FINDING, "affected", "evidence")})
    return {run_id: _in_order(arm, findings[run_id]) for run_id, arm in arms.items()}


def _in_order(arm: dict[str, str | None], findings: list[dict[str, Any]]) -> Baseline:
    for finding in findings:
        finding["evidence"].sort(key=ascii)
    return Baseline(arm, sorted(findings, key=ascii))
