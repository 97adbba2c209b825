"""Drafting an amendment: its entry in the manifest, and its file."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.git import Repository
from reviewer.freeze import items
from reviewer.freeze.amendment_text import AmendmentText
from reviewer.freeze.cover import WHOLE
from reviewer.freeze.entries import Amendment, Change, HeldRuling, HeldSeal, Item
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.history import find_contents, keep_contents
from reviewer.freeze.impact import Effects, effects_of
from reviewer.freeze.manifest import AMENDMENTS, MANIFEST, Manifest, write_manifest
from reviewer.freeze.rescoring import up_to_date
from reviewer.freeze.results_text import ResultsText
from reviewer.freeze.run_changes import RunChanges, run_changes
from reviewer.freeze.run_states import changed_states, present_states
from reviewer.freeze.seal_checks import BrokenSeal
from reviewer.freeze.seal_files import write_seal
from reviewer.freeze.superseding import Supersession
from reviewer.results.assertions import CheckedAssertion, check_assertions
from reviewer.study.folder import SETTINGS_FILE
from reviewer.study.settings import parse_settings
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Additions:
    """What an amendment puts on record. `left_broken` are the broken seals that it doesn't supersede."""

    changes: Sequence[Change]
    rulings: Sequence[HeldRuling]
    seals: Sequence[HeldSeal] = ()
    supersession: Supersession = field(default_factory=Supersession)
    left_broken: Sequence[BrokenSeal] = ()


@dataclass(frozen=True)
class Rejoining:
    """An amendment from another chain, with its file as first written if git still has that.

    `unlike_disk` has the items whose hash, once it is applied, isn't that of the file on disk.
    """

    first: Amendment
    first_text: bytes | None
    unlike_disk: Mapping[str, str | None]


@dataclass(frozen=True)
class Draft:
    """An amendment, and the manifest that ends with it."""

    manifest: Manifest
    markdown: str
    additions: Additions
    effects: Effects
    runs: RunChanges
    assertions: list[CheckedAssertion]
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

    @property
    def warnings(self) -> list[str]:
        """What its author should be told, whatever they meant to amend."""
        return ResultsText(
            self.manifest, self.runs, self.additions.supersession, self.additions.left_broken
        ).warnings()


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
        additions: Additions,
        rejoining: Rejoining | None = None,
    ) -> Draft:
        """Draft the next amendment. `heading` has its date, its reason, and any other keys to keep."""
        workspace, changes = self.workspace, additions.changes
        unlike_disk = rejoining.unlike_disk if rejoining else {}
        versions = [(change.path, sha256) for change in changes for sha256 in (change.before, change.after)]
        contents = self._contents(manifest, [*versions, *unlike_disk.items()])
        effects = effects_of(workspace, changes, contents, unlike_disk)
        runs = run_changes(workspace.store, self.files, self.repository, manifest, effects.scored_before)
        entry = self._entry(manifest, heading, additions)
        entry["run_changes"] = _run_changes_entry(runs, additions.supersession, rejoining)
        states = present_states(workspace.store, effects.scored_after)
        entry["covers"] = WHOLE.as_json()
        entry["run_states"] = changed_states(manifest.run_states or {}, states)

        # The file ends with its entry's hash, and the entry has the file's, so that one comes last.
        unfinished = manifest.extended(entry | {"sha256": "0" * 64})
        assertions = check_assertions(workspace)
        (counts,) = workspace.store.query("frozen_results")
        text = AmendmentText(
            amendment=unfinished.amendments[-1],
            contents=contents,
            effects=effects,
            results=ResultsText(unfinished, runs, additions.supersession, additions.left_broken),
            assertions=assertions,
            former_assertions=self._former_assertions(changes, contents),
            standing=workspace.record.standing,
            table_hashes=self.files.stored_hashes(
                self.repository, workspace.inputs.signatures, manifest.latest
            ),
            runs=counts["runs"],
            findings=counts["findings"],
            first_text=rejoining.first_text if rejoining else None,
        ).render()
        amended = manifest.extended(entry | {"sha256": content_hash(text.encode())})
        new = {Item(change.path, change.after or "") for change in changes}
        pinned = {item: content for item, content in contents.items() if item in new}
        return Draft(
            amended, text, additions, effects, runs, assertions, pinned, chain_paths(self.files, amended)
        )

    def write(self, drafts: Sequence[Draft]) -> None:
        """Write the amendments' files, and then the manifest."""
        folder = self.workspace.folder
        if self.workspace.is_outdated():
            raise ReviewerError("The study changed while the amendment was being drafted. Amend again.")
        for draft in drafts:
            keep_contents(self.repository, draft.pinned)
            for seal, document in draft.additions.supersession.new_seals:
                write_seal(folder, seal.path, document)
            write_atomically(safe_path(folder, draft.amendment.file), draft.markdown)
        write_manifest(folder, drafts[-1].manifest)

    def clear_leftovers(self, number: int) -> None:
        """Remove a file with this number that a killed `amend` left on another day."""
        tracked = self.repository.listing("ls-files", "-z", "--", AMENDMENTS)
        for path in safe_path(self.workspace.folder, AMENDMENTS).glob(f"{number:02}-????-??-??.md"):
            if f"{AMENDMENTS}/{path.name}" not in tracked:
                with suppress(OSError):
                    path.unlink()

    def _entry(self, manifest: Manifest, heading: dict[str, Any], additions: Additions) -> dict[str, Any]:
        number = len(manifest.amendments) + 1
        new_seals = [
            HeldSeal(seal.path, content_hash(document), seal.run_id, seal.content.is_control)
            for seal, document in additions.supersession.new_seals
        ]
        # These keys come first in the file, whatever the heading has.
        entry: dict[str, Any] = {"number": number, "date": heading["date"], "previous": "", "commit": ""}
        return (
            entry
            | heading
            | {
                "number": number,
                "previous": manifest.hashes[-1],
                "commit": self.repository.head(),
                "changes": additions.changes,
                "rulings": additions.rulings,
                "seals": [*additions.seals, *new_seals],
                "superseded": additions.supersession.superseded,
                "results": items.results_hashes(self.files),
                "file": f"{AMENDMENTS}/{number:02}-{heading['date']}.md",
            }
        )

    def _contents(self, manifest: Manifest, versions: Iterable[tuple[str, str | None]]) -> dict[Item, bytes]:
        wanted = {Item(path, sha256) for path, sha256 in versions if sha256}
        on_disk = {
            item: content
            for item in wanted
            if (content := self.files.content(item.path, item.sha256)) is not None
        }
        return on_disk | find_contents(self.repository, manifest, wanted - on_disk.keys())

    def _former_assertions(
        self, changes: Sequence[Change], contents: Mapping[Item, bytes]
    ) -> list[CheckedAssertion]:
        """Check, as they were, the assertions that these changes rewrite or remove."""
        before = [change.before for change in changes if change.path == SETTINGS_FILE and change.before]
        if not before:
            return []
        try:
            earlier = parse_settings(contents.get(Item(SETTINGS_FILE, before[0]), b"")).assertions
        except ReviewerError:
            return []
        former = [assertion for assertion in earlier if assertion not in self.workspace.settings.assertions]
        return check_assertions(self.workspace, assertions=former)


def chain_paths(files: WorkingFiles, manifest: Manifest) -> list[str]:
    """List the files that the amendments write and pin. The last one is broken without the earlier ones'."""
    paths = [MANIFEST]
    for amendment in manifest.amendments:
        paths += [amendment.file, *(change.path for change in amendment.changes)]
        for ruling in amendment.rulings:
            if ruling.file and ruling.sha256 in (files.hashes(ruling.file) or ()):
                paths.append(ruling.file)
        for seal in amendment.seals:
            hashes = files.hashes(seal.path)
            is_about_to_be_written = hashes is None and amendment is manifest.amendments[-1]
            if is_about_to_be_written or seal.sha256 in (hashes or ()):
                paths.append(seal.path)
    return list(dict.fromkeys(paths))


def _run_changes_entry(
    runs: RunChanges, supersession: Supersession, rejoining: Rejoining | None
) -> dict[str, Any]:
    edited, removed = runs.edited, runs.removed
    moved = len({(change.run_id, change.defect_id) for change in (*runs.moved, *supersession.verdicts)})
    if rejoining:
        # What the other chain had on record as edited stays on record.
        edited = list(dict.fromkeys([*edited, *rejoining.first.runs.edited]))
        removed = list(dict.fromkeys([*removed, *rejoining.first.runs.removed]))
        moved = max(moved, rejoining.first.runs.verdicts_moved or 0)
    return {
        "added": runs.added,
        "edited": edited,
        "removed": removed,
        "verdicts_moved": None if runs.unknown else moved,
    }
