"""Freezing a study: pinning what was planned, as it is committed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from reviewer.common import markdown
from reviewer.common.errors import ReviewerError
from reviewer.common.locks import record_lock
from reviewer.common.text import pluralise
from reviewer.freeze import items
from reviewer.freeze.cover import WHOLE
from reviewer.freeze.documents import present_moment, render_document
from reviewer.freeze.entries import Item
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.history import last_commit_with_manifest
from reviewer.freeze.manifest import (
    MANIFEST,
    MANIFEST_FORMAT,
    Manifest,
    parse_manifest,
    read_manifest,
    write_manifest,
)
from reviewer.freeze.rescoring import up_to_date
from reviewer.freeze.run_states import present_states
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Freeze:
    manifest: Manifest
    # How many there were, if it was made just now.
    findings: int | None

    @property
    def paths(self) -> list[str]:
        """What to commit. The items already are."""
        return [MANIFEST]

    @property
    def timing(self) -> str:
        if not self.manifest.preregistered:
            findings = pluralise(self.findings, "finding") if self.findings else "findings"
            return f"The study already has {findings}: this is not a pre-registration."
        return "The study has no findings yet, so this is a pre-registration."

    @property
    def preview(self) -> str:
        manifest = self.manifest
        parts = [
            "# Freeze",
            f"This pins {pluralise(len(manifest.items), 'item')} as of commit `{manifest.commit[:10]}` "
            f"({manifest.frozen_on}). After that, any change to them needs an amendment.",
            self.timing,
            markdown.table(
                ["Item", "SHA-256 starts"], ((item.path, item.sha256[:16]) for item in manifest.items)
            ),
        ]
        return markdown.document(parts)


def plan_freeze(
    workspace: Workspace, paths: Iterable[str | Path] = (), now: datetime | None = None
) -> Freeze:
    """Work out what `freeze` would write. Paths are absolute, or relative to the study."""
    workspace = up_to_date(workspace)
    folder, files = workspace.folder, WorkingFiles(workspace.folder)
    if not (repository := files.repository):
        raise ReviewerError(
            f"Freezing needs git, and {folder} is in no repository. `reviewer freeze --init-git` starts one "
            "there and commits the study's files. Or run `git init` and commit them yourself."
        )
    if not (head := repository.head()):
        raise ReviewerError(
            f"Nothing is committed in {repository.root} yet. Commit the study, then freeze it."
        )
    _refuse_second_freeze(files)
    named = items.named(folder, paths)
    wanted = {*items.to_pin(workspace, named), *filter(items.is_always_frozen, repository.files_at(head))}
    findings = workspace.store.query("frozen_results")[0]["findings"]
    states = present_states(workspace.store, workspace.store.query("compared_verdicts"))
    document = {
        "format": MANIFEST_FORMAT,
        # What is said of the freeze goes in here, where the chain and its timestamps cover it.
        "freeze_commit": {
            "hash": head,
            "committed": repository.run("rev-list", "-1", "--format=%cI", head).split()[-1],
            "recorded_at": present_moment(now).isoformat(),
            "had_findings": findings > 0,
            "study": repository.prefix,
            "folders": [{"path": path} for path in sorted(set(named.folders))],
            "results": items.results_hashes(files),
            "covers": WHOLE.as_json(),
            "run_states": list(states.values()),
        },
        "items": _committed_items(files, repository.contents_at(head, sorted(wanted))),
        "amendments": [],
    }
    return Freeze(parse_manifest(render_document(document)), findings)


def freeze(workspace: Workspace, paths: Iterable[str | Path] = (), now: datetime | None = None) -> Freeze:
    """Write the manifest, which pins the study's items and these paths as they are committed."""
    with record_lock(workspace.folder, "freeze"):
        plan = plan_freeze(workspace, paths, now)
        write_manifest(workspace.folder, plan.manifest)
    return plan


def uncommitted_freeze(folder: Path, paths: Iterable[str | Path] = ()) -> Freeze | None:
    """Find a freeze of these paths that git lacks, as an interrupted `freeze --commit` leaves it."""
    manifest, files = read_manifest(folder), WorkingFiles(folder)
    if not manifest or not files.repository or manifest.amendments or last_commit_with_manifest(files):
        return None
    named = items.named(folder, paths)
    has_them = set(named.files) <= manifest.latest.keys() and set(named.folders) <= set(manifest.folders)
    if not has_them or items.pending_changes(files, manifest):
        return None
    return Freeze(manifest, findings=None)


def _refuse_second_freeze(files: WorkingFiles) -> None:
    if manifest := read_manifest(files.folder):
        raise ReviewerError(
            f"The study was already frozen on {manifest.frozen_on} ({MANIFEST}). "
            "Record a change with `reviewer amend --why TEXT`, and pin more with its --add."
        )
    if commit := last_commit_with_manifest(files):
        raise ReviewerError(
            f"The study was already frozen, and {MANIFEST} was deleted. Restore it with "
            f"`git checkout {commit[:10]} -- freeze`, or start a new study in another folder."
        )


def _committed_items(files: WorkingFiles, at_head: Mapping[str, bytes | None]) -> list[Item]:
    items.check_freezable(files.folder, at_head)
    pinned, faults = [], []
    for path, content in at_head.items():
        if content is None:
            faults.append(f"{path} is not committed.")
            continue
        pinned.append(Item(path, content_hash(content)))
        if pinned[-1].sha256 not in (files.hashes(path) or ()):
            faults.append(f"{path} has changes that are not committed.")
    if faults:
        rest = [f"And {len(faults) - 20:,} more."] if len(faults) > 20 else []
        raise ReviewerError(*faults[:20], *rest, "A freeze pins what is committed. Commit, then freeze.")
    return pinned
