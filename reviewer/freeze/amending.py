"""Amending a freeze.

The amendment's file is written first and the manifest last, each in one step. An amendment exists
once the manifest lists it, so being killed at any point leaves the old chain or the new one.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.git import Repository
from reviewer.common.locks import record_lock
from reviewer.freeze import items
from reviewer.freeze.amendment_text import AmendmentText
from reviewer.freeze.chain import require_whole_chain
from reviewer.freeze.documents import present_moment, utc_day
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.history import find_contents, keep_contents
from reviewer.freeze.impact import Effects, effects_of
from reviewer.freeze.manifest import (
    AMENDMENTS,
    MANIFEST,
    Amendment,
    Change,
    HeldRuling,
    Item,
    Manifest,
    is_portable,
    require_manifest,
    write_manifest,
)
from reviewer.freeze.rescoring import up_to_date
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Draft:
    """An amendment, and the manifest that ends with it."""

    manifest: Manifest
    markdown: str
    effects: Effects
    # The content of each item that it pins.
    pinned: dict[Item, bytes]
    # What it writes and pins, and so what to commit.
    paths: list[str]

    @property
    def amendment(self) -> Amendment:
        return self.manifest.amendments[-1]

    @property
    def number(self) -> int:
        return self.amendment.number


class Drafter:
    """Drafts amendments to the study as it is on disk now."""

    def __init__(self, workspace: Workspace) -> None:
        self.repository = Repository.require(workspace.folder, "Amending")
        self.workspace = up_to_date(workspace)
        self.workspace.record.refresh()
        self.files = WorkingFiles(workspace.folder)

    def draft(
        self,
        manifest: Manifest,
        heading: dict[str, Any],
        changes: Sequence[Change],
        rulings: Sequence[HeldRuling],
        unlike_disk: Mapping[str, str | None] | None = None,
        first_text: bytes | None = None,
    ) -> Draft:
        """`heading` has the entry's date, its reason, and any other keys that it is to keep."""
        number = len(manifest.amendments) + 1
        (results,) = self.workspace.store.query("frozen_results")
        entry: dict[str, Any] = {"number": number, "date": heading["date"], "previous": "", "commit": ""}
        entry |= heading | {
            "number": number,
            "previous": manifest.hashes[-1],
            "commit": self.repository.head(),
            "changes": [{"path": path, "from": before, "to": after} for path, before, after in changes],
            "rulings": [ruling._asdict() for ruling in rulings],
            "results": items.results_hashes(self.files),
            "file": f"{AMENDMENTS}/{number:02}-{heading['date']}.md",
        }
        versions = [(path, sha256) for path, *both in changes for sha256 in both]
        contents = self._contents(manifest, [*versions, *(unlike_disk or {}).items()])
        effects = effects_of(self.workspace, changes, contents, unlike_disk or {})
        tables = self.files.stored_hashes(self.repository, self.workspace.inputs.signatures, manifest.latest)
        standing = self.workspace.record.standing
        text = AmendmentText(
            entry, changes, contents, effects, rulings, standing, tables, **results, first_text=first_text
        ).render()
        new = {Item(change.path, change.after or "") for change in changes}
        pinned = {item: content for item, content in contents.items() if item in new}
        amended = manifest.extended(entry | {"sha256": content_hash(text.encode())})
        return Draft(amended, text, effects, pinned, self._paths(amended))

    def _paths(self, manifest: Manifest) -> list[str]:
        """Earlier amendments' too: they may not be committed yet, and this one is broken without them."""
        paths = [MANIFEST]
        for amendment in manifest.amendments:
            paths += [amendment.file, *(change.path for change in amendment.changes)]
            paths += [
                ruling.file
                for ruling in amendment.rulings
                if ruling.file and ruling.sha256 in (self.files.hashes(ruling.file) or ())
            ]
        return list(dict.fromkeys(paths))

    def _contents(self, manifest: Manifest, versions: Iterable[tuple[str, str | None]]) -> dict[Item, bytes]:
        wanted = {Item(path, sha256) for path, sha256 in versions if sha256}
        on_disk = {item: content for item in wanted if (content := self.files.content(*item)) is not None}
        return on_disk | find_contents(self.repository, manifest, wanted - on_disk.keys())

    def write(self, drafts: Sequence[Draft]) -> None:
        folder = self.workspace.folder
        if self.workspace.is_outdated():
            raise ReviewerError("The study changed while the amendment was being drafted. Amend again.")
        for draft in drafts:
            keep_contents(self.repository, draft.pinned)
            write_atomically(safe_path(folder, draft.amendment.file), draft.markdown)
        write_manifest(folder, drafts[-1].manifest)

    def clear_leftovers(self, number: int) -> None:
        """A killed `amend` may have left a file with this number, dated another day."""
        tracked = self.repository.listing("ls-files", "-z", "--", AMENDMENTS)
        for path in safe_path(self.workspace.folder, AMENDMENTS).glob(f"{number:02}-????-??-??.md"):
            if f"{AMENDMENTS}/{path.name}" not in tracked:
                with suppress(OSError):
                    path.unlink()


def draft_amendment(
    workspace: Workspace, why: str, add: Iterable[str | Path] = (), now: datetime | None = None
) -> Draft:
    """What `amend` would write. For a preview, the reason may be empty."""
    return _draft_pending(Drafter(workspace), why, add, now)


def amend(
    workspace: Workspace, why: str, add: Iterable[str | Path] = (), now: datetime | None = None
) -> Draft:
    """Append every frozen item that changed, and every ruling that no amendment holds yet."""
    if not why.strip():
        raise ReviewerError("An amendment needs a reason. Give it with --why.")
    with record_lock(workspace.folder, "freeze"):
        drafter = Drafter(workspace)
        draft = _draft_pending(drafter, why, add, now)
        drafter.clear_leftovers(draft.number)
        drafter.write([draft])
    return draft


def _draft_pending(drafter: Drafter, why: str, add: Iterable[str | Path], now: datetime | None) -> Draft:
    workspace, repository, files = drafter.workspace, drafter.repository, drafter.files
    manifest = require_manifest(workspace.folder, "amend")
    require_whole_chain(files, manifest, repository)
    named = items.named(workspace.folder, add)
    also = [
        *items.patches(workspace, manifest.latest),
        *named.files,
        *items.files_in(repository, named.folders),
    ]
    changes = items.pending_changes(files, manifest, repository, also)
    items.check_freezable(workspace.folder, [change.path for change in changes if change.after])
    unheld = [ruling for ruling in workspace.record.rulings if ruling.id not in manifest.held_rulings]
    hashes = files.stored_hashes(repository, [ruling.path for ruling in unheld])
    rulings = [
        HeldRuling(ruling.id, hashes[ruling.path], ruling.path if is_portable(ruling.path) else None)
        for ruling in unheld
        if ruling.path in hashes
    ]
    if not changes and not rulings:
        raise ReviewerError("There is nothing to amend: no frozen item changed, and no ruling is new.")
    moment = present_moment(now)
    heading: dict[str, Any] = {
        "date": utc_day(moment),
        "recorded_at": moment.isoformat(),
        "why": why.strip().encode("utf-8", "backslashreplace").decode(),
    }
    if folders := sorted(set(named.folders) - set(manifest.folders)):
        heading["folders"] = [{"path": path} for path in folders]
    return drafter.draft(manifest, heading, changes, rulings)
