"""Amending a freeze.

The amendment's file is written first and the manifest last, each in one step. An amendment exists
once the manifest lists it, so being killed at any point leaves the old chain or the new one.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.files import safe_path
from reviewer.common.git import Repository
from reviewer.common.locks import record_lock
from reviewer.common.text import quoted
from reviewer.common.times import utc_day
from reviewer.freeze import items
from reviewer.freeze.chain import is_committed, require_whole_chain
from reviewer.freeze.documents import present_moment
from reviewer.freeze.draft import Additions, Draft
from reviewer.freeze.drafting import Drafter
from reviewer.freeze.entries import HeldRuling, is_portable
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.manifest import AMENDMENTS, Manifest, require_manifest
from reviewer.freeze.seal_checks import BrokenSeal, broken_seals
from reviewer.freeze.seal_summaries import altered_seals, standing_seals, unheld_seals
from reviewer.freeze.superseding import supersede
from reviewer.workspace import Workspace

# The runs whose seals to supersede.
Superseded = Collection[str] | Literal["all"]


class NothingToAmend(ReviewerError):
    """The study is as the chain's last link has it."""


def amend(
    workspace: Workspace,
    why: str,
    add: Iterable[str | Path] = (),
    now: datetime | None = None,
    superseding: Superseded = (),
    dry_run: bool = False,
) -> Draft:
    """Append an amendment with every frozen item and run that changed, and every new ruling and seal.

    A seal is never superseded in passing: its run is named in `superseding`, or else the amendment has
    no item and no ruling to record, so that its reason can only be about the results.
    A dry run writes nothing, and needs no reason.
    """
    if dry_run:
        return _draft_pending(Drafter(workspace), why, add, now, superseding)
    if not why.strip():
        raise ReviewerError("An amendment needs a reason. Give it with --why.")
    with record_lock(workspace.folder, "freeze"):
        drafter = Drafter(workspace)
        draft = _draft_pending(drafter, why, add, now, superseding)
        _clear_leftovers(drafter.repository, draft.number)
        drafter.write([draft])
    return draft


def _clear_leftovers(repository: Repository, number: int) -> None:
    """Remove a file with this number that a killed `amend` left on another day."""
    tracked = repository.listing("ls-files", "-z", "--", AMENDMENTS)
    for path in safe_path(repository.folder, AMENDMENTS).glob(f"{number:02}-????-??-??.md"):
        if f"{AMENDMENTS}/{path.name}" not in tracked:
            with suppress(OSError):
                path.unlink()


def has_uncommitted_amendment(folder: Path, manifest: Manifest) -> bool:
    """Tell whether git lacks the last amendment, as it does after an interrupted `amend --commit`."""
    return bool(manifest.amendments) and not is_committed(WorkingFiles(folder), manifest)


def _draft_pending(
    drafter: Drafter, why: str, add: Iterable[str | Path], now: datetime | None, superseding: Superseded
) -> Draft:
    workspace, files, folder = drafter.workspace, drafter.files, drafter.workspace.folder
    manifest = require_manifest(folder, "amend")
    require_whole_chain(files, manifest)
    named, moment = items.named(folder, add), present_moment(now)
    changes = items.pending_changes(files, manifest, items.to_pin(workspace, named, manifest.latest))
    items.check_freezable(folder, [change.path for change in changes if change.after])
    rulings = _new_rulings(drafter, manifest)

    # A seal whose own file was edited has to be restored, so it is neither held nor superseded.
    altered = altered_seals(files, manifest.held_seals)
    standing = {path: seal for path, seal in standing_seals(files, manifest).items() if path not in altered}
    broken = broken_seals(folder, workspace.store.cursor, standing)
    if not (superseding or changes or rulings):
        superseding = "all"
    chosen = _chosen(broken, superseding)
    additions = Additions(
        changes,
        rulings,
        seals=[seal for seal in unheld_seals(files, manifest) if seal.path not in altered],
        supersession=supersede(workspace, chosen, standing, moment),
        left_broken=[one for one in broken if one not in chosen],
    )
    heading: dict[str, Any] = {
        "date": utc_day(moment),
        "recorded_at": moment.isoformat(),
        "why": why.strip().encode("utf-8", "backslashreplace").decode(),
    }
    if folders := sorted(set(named.folders) - set(manifest.folders)):
        heading["folders"] = [{"path": path} for path in folders]
    draft = drafter.draft(manifest, heading, additions)
    if not (changes or rulings or chosen or draft.runs.runs):
        raise NothingToAmend(
            "There is nothing to amend: no frozen item or run changed, and no ruling is new."
        )
    return draft


def _new_rulings(drafter: Drafter, manifest: Manifest) -> list[HeldRuling]:
    unheld = [ruling for ruling in drafter.workspace.record.rulings if ruling.id not in manifest.held_rulings]
    hashes = drafter.files.stored_hashes([ruling.path for ruling in unheld], {})
    return [
        HeldRuling(ruling.id, hashes[ruling.path], ruling.path if is_portable(ruling.path) else None)
        for ruling in unheld
        if ruling.path in hashes
    ]


def _chosen(broken: Sequence[BrokenSeal], superseding: Superseded) -> list[BrokenSeal]:
    if superseding == "all":
        return list(broken)
    differing = dict.fromkeys(one.seal.run_id for one in broken)
    for run_id in superseding:
        if run_id not in differing:
            hint = suggestion(run_id, differing) if differing else ""
            raise NothingToAmend(f"{quoted(run_id)} is not a run that differs from its seal. {hint}".strip())
    return [one for one in broken if one.seal.run_id in superseding]
