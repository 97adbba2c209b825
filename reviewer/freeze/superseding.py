"""Superseding seals whose runs were made or detected again, and telling which verdicts that moved.

The old seal's file stays. The amendment names it as superseded, and holds the seal that takes its place.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from duckdb import DuckDBPyConnection

from reviewer.common.job import Job
from reviewer.freeze.cover import WHOLE
from reviewer.freeze.entries import SupersededSeal
from reviewer.freeze.run_content import Values, read_contents
from reviewer.freeze.seal_checks import BrokenSeal
from reviewer.freeze.seal_files import Seal, draft_seal
from reviewer.freeze.seal_summaries import SealSummary
from reviewer.results.diff import VerdictChange, verdict_changes
from reviewer.store.store import Store
from reviewer.study.schema import RESULT_TABLES
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Supersession:
    """The seals that an amendment supersedes, the new ones with their files, and the verdicts that moved."""

    superseded: list[SupersededSeal] = field(default_factory=list)
    new_seals: list[tuple[Seal, bytes]] = field(default_factory=list)
    verdicts: list[VerdictChange] = field(default_factory=list)


def supersede(
    workspace: Workspace, broken: Sequence[BrokenSeal], standing: Mapping[str, SealSummary], moment: datetime
) -> Supersession:
    """Draft a new seal for each of these runs, unless it is gone or has failed."""
    if not broken:
        return Supersession()
    store = workspace.store
    sealable = {row["run_id"]: row for row in store.query("frozen_sealable_runs")}
    broken_paths = {one.seal.path for one in broken}
    # An amendment that was interrupted may have written the new seal already.
    successors = {
        seal.run_id: path
        for path, seal in standing.items()
        if path not in broken_paths and seal.cover == WHOLE
    }
    new_seals = []
    to_seal = {one.seal.run_id for one in broken}.intersection(sealable) - successors.keys()
    for run_id, content in read_contents(workspace.folder, store.cursor, to_seal):
        new, document = draft_seal(run_id, content, sealable[run_id]["seeded_runs"], moment)
        new_seals.append((new, document))
        successors[run_id] = new.path
    superseded = [
        SupersededSeal(one.seal.path, one.seal.run_id, one.difference, successors.get(one.seal.run_id))
        for one in broken
    ]
    return Supersession(superseded, new_seals, _moved_verdicts(store, broken))


def _moved_verdicts(store: Store, broken: Sequence[BrokenSeal]) -> list[VerdictChange]:
    """Score the study with these runs as they were sealed, and compare every verdict."""
    fullest_last = sorted((one.seal for one in broken), key=lambda seal: seal.cover.size)
    seals = list({seal.run_id: seal for seal in fullest_last}.values())
    with store.rescored(store.settings, Job(), prepare=lambda cursor: _put_back(cursor, seals)) as as_sealed:
        return verdict_changes(as_sealed.query("compared_verdicts"), store.query("compared_verdicts"))


def _put_back(cursor: DuckDBPyConnection, seals: Sequence[Seal]) -> None:
    """Copy the result tables, with the sealed rows in place of these runs' own."""
    sealed_rows = {seal.run_id: _table_rows(seal) for seal in seals}
    for table in RESULT_TABLES:
        covered = {run_id: rows[table] for run_id, rows in sealed_rows.items() if table in rows}
        cursor.execute(
            f"CREATE TABLE raw_{table} AS FROM store.raw_{table}"
            " WHERE NOT list_contains(?::VARCHAR[], run_id)",
            [list(covered)],
        )
        copy = cursor.sql(f"SELECT * EXCLUDE (extra) FROM raw_{table}")
        types = {name: str(kind) for name, kind in zip(copy.columns, copy.types, strict=True)}
        rows = [row | {"run_id": run_id} for run_id, rows in covered.items() for row in rows]
        cursor.execute(
            f"INSERT INTO raw_{table} BY NAME SELECT unnest(from_json(?, ?), max_depth := 2)",
            [json.dumps(rows), json.dumps([types])],
        )


def _table_rows(seal: Seal) -> dict[str, list[Values]]:
    """Turn a seal back into rows, for each table that it covers."""
    parts = seal.content.parts
    findings, evidence = [], []
    for number, finding in enumerate(parts["findings"]):
        finding_id = {"finding_id": str(number)}
        findings.append({"certainty": "certain", **finding, **finding_id})
        evidence += [row | finding_id for row in finding["evidence"]]
    # A seal keeps only the pages that a session arrived on, so each becomes one step.
    events = [
        {"session_id": log.get("session_id"), "seq": seq, "page": page, "valid": page is not None}
        for log in parts["events"]
        for seq, page in enumerate(log["pages"] or [None])
    ]
    rows = parts | {"runs": [seal.content.run], "findings": findings, "evidence": evidence, "events": events}
    return {table: rows[table] for table, _ in seal.cover.tables}
