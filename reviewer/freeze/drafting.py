"""Drafting an amendment to the study as it is on disk now, and writing it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.git import Repository
from reviewer.freeze import items
from reviewer.freeze.amendment_text import amendment_text
from reviewer.freeze.cover import WHOLE
from reviewer.freeze.draft import Additions, Draft
from reviewer.freeze.entries import HeldSeal, Item, RecordedRuns
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.history import find_contents, keep_contents
from reviewer.freeze.impact import effects_of
from reviewer.freeze.manifest import AMENDMENTS, Manifest, write_manifest
from reviewer.freeze.rescoring import up_to_date
from reviewer.freeze.run_changes import RunChanges, run_changes
from reviewer.freeze.run_states import changed_states, present_states
from reviewer.freeze.seal_files import write_seal
from reviewer.results.assertions import check_assertions
from reviewer.workspace import Workspace


class Drafter:
    def __init__(self, workspace: Workspace) -> None:
        self.files = WorkingFiles(workspace.folder)
        self.repository = Repository.require(workspace.folder, "Amending")
        self.workspace = up_to_date(workspace)
        self.workspace.record.refresh()

    def draft(self, manifest: Manifest, heading: dict[str, Any], additions: Additions) -> Draft:
        """Draft the next amendment. `heading` has its date, its reason, and any other keys to keep."""
        workspace, changes, supersession = self.workspace, additions.changes, additions.supersession
        versions = [(change.path, sha256) for change in changes for sha256 in (change.before, change.after)]
        wanted = {
            Item(path, sha256) for path, sha256 in (*versions, *additions.unlike_disk.items()) if sha256
        }
        contents = find_contents(self.files, manifest, wanted)
        effects = effects_of(workspace, changes, contents, additions.unlike_disk)
        runs = run_changes(workspace.store, self.files, manifest, effects.scored_before)
        new_seals = [
            HeldSeal(seal.path, content_hash(document), seal.run_id, seal.content.is_control)
            for seal, document in supersession.new_seals
        ]
        states = present_states(workspace.store, effects.scored_after)
        number = len(manifest.amendments) + 1
        entry = {
            "number": number,
            **heading,
            "previous": manifest.hashes[-1],
            "commit": self.repository.head(),
            "changes": changes,
            "rulings": additions.rulings,
            "seals": [*additions.seals, *new_seals],
            "superseded": supersession.superseded,
            "results": items.results_hashes(self.files),
            "file": f"{AMENDMENTS}/{number:02}-{heading['date']}.md",
            "run_changes": _recorded_runs(runs, additions),
            "covers": WHOLE.as_json(),
            "run_states": changed_states(manifest.run_states or {}, states),
        }
        # The file ends with its entry's hash, and the entry has the file's, so that one comes last.
        unfinished = manifest.extended(entry | {"sha256": "0" * 64})
        draft = Draft(workspace, unfinished, additions, contents, effects, runs, check_assertions(workspace))
        text = amendment_text(draft, self.files.stored_hashes(workspace.inputs.signatures, manifest.latest))
        amended = manifest.extended(entry | {"sha256": content_hash(text.encode())})
        return replace(draft, manifest=amended, markdown=text)

    def write(self, drafts: Sequence[Draft]) -> None:
        """Write the amendments' files, and then the manifest."""
        folder = self.workspace.folder
        if self.workspace.is_outdated():
            raise ReviewerError("The study changed while the amendment was being drafted. Amend again.")
        for draft in drafts:
            pinned = {Item(change.path, change.after) for change in draft.amendment.changes if change.after}
            keep_contents(
                self.repository, {item: draft.contents[item] for item in pinned & set(draft.contents)}
            )
            for seal, document in draft.additions.supersession.new_seals:
                write_seal(folder, seal.path, document)
            write_atomically(safe_path(folder, draft.amendment.file), draft.markdown)
        write_manifest(folder, drafts[-1].manifest)


def _recorded_runs(runs: RunChanges, additions: Additions) -> RecordedRuns:
    # What the other chain had on record as edited stays on record.
    first = additions.first.runs if additions.first else RecordedRuns()
    moved = {(change.run_id, change.defect_id) for change in (*runs.moved, *additions.supersession.verdicts)}
    return RecordedRuns(
        added=tuple(runs.added),
        edited=tuple(dict.fromkeys([*runs.edited, *first.edited])),
        removed=tuple(dict.fromkeys([*runs.removed, *first.removed])),
        verdicts_moved=None if runs.unknown else max(len(moved), first.verdicts_moved or 0),
    )
