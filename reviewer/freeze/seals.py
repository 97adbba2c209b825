"""Sealing runs: pinning all that scores them, so that any later edit shows.

A control is best sealed before the seeded runs can colour anyone's view of it.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.locks import record_lock
from reviewer.common.text import quoted
from reviewer.freeze.documents import present_moment
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.manifest import read_manifest
from reviewer.freeze.rescoring import up_to_date
from reviewer.freeze.run_content import read_contents
from reviewer.freeze.seal_checks import broken_seals, partly_sealed
from reviewer.freeze.seal_files import Seal, draft_seal, write_seal
from reviewer.freeze.seal_summaries import SealSummary, standing_seals
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Sealing:
    """What `seal` did.

    `seals` are the new ones. `already` has the ids of the runs that were sealed before, and `differing`
    those of them that no longer match their seals. `widened` are the runs whose new seal stands beside one
    that covers less. `paths` are the seals, new and old, that match their runs.
    """

    seals: list[Seal]
    already: list[str]
    differing: list[str]
    widened: list[str]
    paths: list[str]


def seal(
    workspace: Workspace,
    run_ids: Iterable[str] | None = None,
    now: datetime | None = None,
    every_run: bool = False,
) -> Sealing:
    """Seal the named runs, or else every run or every control that didn't fail.

    A run that has a seal keeps it. If that leaves out some of it and the run is asked for, by name
    or by `every_run`, it gets a full seal as well.
    """
    folder = workspace.folder
    with record_lock(folder, "freeze"):
        workspace = up_to_date(workspace)
        sealable = {row["run_id"]: row for row in workspace.store.query("frozen_sealable_runs")}
        if run_ids is not None:
            wanted = list(dict.fromkeys(run_ids))
            _check_sealable(wanted, sealable)
        else:
            wanted = [run_id for run_id, row in sealable.items() if every_run or row["is_control"]]
            if not wanted:
                raise _nothing_to_seal(every_run)
        asked = set(wanted)
        earlier = {path: one for path, one in _standing(folder).items() if one.run_id in asked}
        tables = workspace.store.cursor
        differing = {broken.seal.run_id for broken in broken_seals(folder, tables, earlier)}
        sealed = {one.run_id for one in earlier.values()}
        if every_run or run_ids is not None:
            sealed -= partly_sealed(tables, earlier.values()).keys() - differing
        seals = []
        for run_id, content in read_contents(folder, tables, asked - sealed):
            new, document = draft_seal(run_id, content, sealable[run_id]["seeded_runs"], present_moment(now))
            write_seal(folder, new.path, document)
            seals.append(new)
    already = [run_id for run_id in wanted if run_id in sealed]
    intact = [path for path, one in earlier.items() if one.run_id not in differing]
    widened = sorted({one.run_id for one in earlier.values()} - sealed)
    return Sealing(seals, already, sorted(differing), widened, [*(new.path for new in seals), *intact])


def sealed_runs(folder: Path) -> set[str]:
    """Return the ids of the runs that have a seal which no amendment has superseded."""
    return {one.run_id for one in _standing(folder).values()}


def _standing(folder: Path) -> dict[str, SealSummary]:
    return standing_seals(WorkingFiles(folder), read_manifest(folder))


def _check_sealable(wanted: list[str], sealable: Collection[str]) -> None:
    for run_id in wanted:
        if run_id not in sealable:
            raise ReviewerError(
                f"{quoted(run_id)} is not a control run that succeeded, nor a seeded one. "
                + suggestion(run_id, sealable)
            )


def _nothing_to_seal(every_run: bool) -> ReviewerError:
    if every_run:
        return ReviewerError("There is no run to seal. A failed run can't be sealed.")
    return ReviewerError(
        "There is no control to seal. A control is a run with an empty defect_id; --all seals every run."
    )
