"""Joining two clones' chains of amendments into one.

The published chain stays as it is. Each amendment of the other is appended again with its own date
and reason, and names the hash that it first had. Git's index is touched last, so until then an
interrupted rejoin can simply be run again.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path, write_atomically
from reviewer.common.git import Repository
from reviewer.common.locks import record_lock
from reviewer.common.times import utc_day
from reviewer.freeze import items
from reviewer.freeze.amending import NothingToAmend
from reviewer.freeze.chain import committed_links, lost_amendments
from reviewer.freeze.draft import Additions, Draft
from reviewer.freeze.drafting import Drafter
from reviewer.freeze.entries import Amendment, Change, Item
from reviewer.freeze.history import find_contents
from reviewer.freeze.manifest import (
    AMENDMENTS,
    CONFLICT_MARKER,
    MANIFEST,
    Manifest,
    parse_manifest,
    require_manifest,
    write_manifest,
)
from reviewer.freeze.superseding import Supersession
from reviewer.workspace import Workspace


@dataclass(frozen=True)
class Rejoined:
    drafts: list[Draft]
    paths: list[str]


def rejoin(workspace: Workspace, dry_run: bool = False) -> Rejoined:
    """Resolve a conflict in the manifest, or bring back amendments that an earlier merge lost."""
    folder = workspace.folder
    with record_lock(folder, "freeze"):
        drafter = Drafter(workspace)
        repository = drafter.repository
        published, others = _conflicting_chains(repository) or _chain_and_lost(drafter)
        files = [Item(amendment.file, amendment.sha256) for amendment in (*published.amendments, *others)]
        texts = find_contents(drafter.files, published, files)
        drafts = _appended(drafter, published, others, texts)
        joined = drafts[-1].manifest if drafts else published
        kept = [amendment.file for amendment in joined.amendments]
        renamed = [a.file for a in others if a.file not in kept and a.file.startswith(f"{AMENDMENTS}/")]
        pinned = sorted({change.path for draft in drafts for change in draft.amendment.changes})
        rejoined = Rejoined(drafts, [MANIFEST, *kept, *renamed, *pinned])
        if dry_run:
            return rejoined
        # Two clones that amend on one day give their files the same name, which git leaves in conflict.
        for item in files[: len(published.amendments)]:
            if item in texts and item.sha256 not in (drafter.files.hashes(item.path) or ()):
                write_atomically(safe_path(folder, item.path), texts[item])
        if drafts:
            drafter.write(drafts)
        else:
            write_manifest(folder, published)
        for path in renamed:
            safe_path(folder, path).unlink(missing_ok=True)
        repository.stage(rejoined.paths)
    return rejoined


def commit_rejoined(folder: Path, paths: list[str]) -> None:
    """Commit a rejoined chain, and with it the merge that is under way, if there is one."""
    repository = Repository.require(folder, "--commit")
    message = "Rejoin two chains of amendments"
    try:
        if any(map(repository.resolve, ("MERGE_HEAD", "CHERRY_PICK_HEAD"))):
            repository.conclude_merge(message)
        else:
            repository.commit(paths, message)
    except ReviewerError as error:
        raise ReviewerError("It is rejoined and staged, but not committed.", *error.problems) from error


def _conflicting_chains(repository: Repository) -> tuple[Manifest, list[Amendment]] | None:
    sides = repository.blobs([repository.object_name(f":{stage}", MANIFEST) for stage in (2, 3)])
    if None in sides:
        return None
    depth = len(Path(repository.prefix).parts)
    ours, theirs = (parse_manifest(content or b"", depth) for content in sides)
    if ours.hashes[0] != theirs.hashes[0]:
        raise ReviewerError(
            f"The two sides of {MANIFEST} come from different freezes, so they share no chain to rejoin. "
            "Abort the merge, and agree on one of them."
        )
    published, other = (ours, theirs) if _is_ours_published(repository, ours, theirs) else (theirs, ours)
    return published, [later for later in other.amendments if later.hash not in published.known_hashes]


def _is_ours_published(repository: Repository, ours: Manifest, theirs: Manifest) -> bool:
    """Outside a merge (a rebase, a cherry-pick) our side is the one being built on."""
    if not repository.resolve("MERGE_HEAD"):
        return True
    shared = ["@{upstream}", "refs/remotes/origin/HEAD"]
    if repository.attempt("branch", "--contains", "MERGE_HEAD"):
        shared += ["refs/heads/main", "refs/heads/master"]
    for commit in filter(None, map(repository.resolve, shared)):
        with suppress(ReviewerError):
            hashes = parse_manifest(repository.blob(repository.object_name(commit, MANIFEST))).hashes
            has_ours, has_theirs = (len(set(side.hashes).intersection(hashes)) for side in (ours, theirs))
            if has_ours != has_theirs:
                return has_ours > has_theirs
    return False


def _chain_and_lost(drafter: Drafter) -> tuple[Manifest, list[Amendment]]:
    repository = drafter.repository
    manifest = require_manifest(repository.folder, "rejoin")
    tips = ["HEAD", *filter(repository.resolve, ["MERGE_HEAD"])]
    links = committed_links(drafter.files, repository.revisions(MANIFEST, tips))
    if not (lost := lost_amendments(manifest, links)):
        raise NothingToAmend(f"There is nothing to rejoin: {MANIFEST} has every amendment in git's history.")
    return manifest, [link.amendment() for link in lost]


def _appended(
    drafter: Drafter, manifest: Manifest, others: list[Amendment], texts: dict[Item, bytes]
) -> list[Draft]:
    on_disk, today = _merged_items(drafter, manifest, others), utc_day(datetime.now(UTC))
    # Where both clones changed an item, what git or a person merged is what now has to be pinned.
    last_to_change = {change.path: index for index, other in enumerate(others) for change in other.changes}
    drafts: list[Draft] = []
    for index, other in enumerate(others):
        changes = []
        for change in other.changes:
            path, after = change.path, change.after
            latest = manifest.latest.get(path)
            is_contested = latest != change.before or any(
                path == c.path for d in drafts for c in d.amendment.changes
            )
            if last_to_change[path] == index and is_contested:
                after = on_disk[path]
            if latest != after:
                changes.append(Change(path, latest, after))
        amended = {**dict.fromkeys(on_disk), **manifest.latest, **{c.path: c.after for c in changes}}
        unlike_disk = {path: amended[path] for path in on_disk if amended[path] != on_disk[path]}
        first = {key: other.entry[key] for key in ("number", "file", "sha256")} | {"hash": other.hash}
        heading = {key: value for key, value in other.entry.items() if key not in ("number", "sha256")}
        heading |= {"date": other.date, "rejoined": [*(heading.get("rejoined") or ()), first | {"on": today}]}
        rulings = [ruling for ruling in other.rulings if ruling.id not in manifest.held_rulings]
        text = texts.get(Item(other.file, other.sha256))
        seals = [seal for seal in other.seals if seal not in manifest.held_seals]
        additions = Additions(
            changes, rulings, seals, Supersession(list(other.superseded)), (), other, text, unlike_disk
        )
        drafts.append(drafter.draft(manifest, heading, additions))
        manifest = drafts[-1].manifest
    return drafts


def _merged_items(drafter: Drafter, manifest: Manifest, others: list[Amendment]) -> dict[str, str | None]:
    """The hash on disk of every item that either chain has."""
    pinned = {change.path: change.after for other in others for change in other.changes}
    paths = sorted({*manifest.latest, *pinned})
    items.check_freezable(drafter.workspace.folder, pinned)
    unmerged = drafter.repository.listing("ls-files", "--unmerged", "-z", "--", str(drafter.repository.root))
    for path in sorted({entry.partition("\t")[2] for entry in unmerged}.intersection(paths)):
        if CONFLICT_MARKER.search(drafter.files.content(path) or b""):
            raise ReviewerError(f"{path} still has a merge conflict. Resolve it, then rejoin.")
    known = manifest.latest | {path: sha256 for path, sha256 in pinned.items() if sha256}
    return dict.fromkeys(paths) | drafter.files.stored_hashes(paths, known)
