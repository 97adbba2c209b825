"""freeze/MANIFEST.json.

`freeze_commit` and `items` never change, and amendments are only appended. Each amendment names the
hash of the one before it, so the last hash stands for the whole chain. A manifest of the wrong
shape, or with a path that leaves the repository, is never loaded.
"""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.freeze.cover import cover_in, earlier_cover
from reviewer.freeze.documents import (
    MEBIBYTE,
    canonical_hash,
    checked,
    parse_document,
    read_recorded,
    refusal,
    render_document,
    write_document,
)
from reviewer.freeze.entries import Amendment, FreezeCommit, HeldSeal, Item, Link, RunState, is_portable

__all__ = ["Amendment", "Manifest", "read_manifest", "require_manifest"]

MANIFEST = "freeze/MANIFEST.json"
AMENDMENTS = "freeze/amendments"
MANIFEST_FORMAT = 1
MAX_MANIFEST_BYTES = 32 * MEBIBYTE
CONFLICT_MARKER = re.compile(rb"^<{7} ", re.MULTILINE)


class Manifest(Struct, dict=True):
    freeze_commit: FreezeCommit
    items: tuple[Item, ...]
    amendments: tuple[Amendment, ...] = ()
    # Its JSON with every key, known or not.
    document: dict[str, Any] = {}

    def __post_init__(self) -> None:
        # What the hashes in `run_states` cover. The last link says, since it has each run whose hash is new.
        covers = self.links[-1].covers
        self.cover = earlier_cover(2) if covers is None else cover_in(MANIFEST, covers)

    @property
    def commit(self) -> str:
        return self.freeze_commit.hash

    @property
    def frozen_on(self) -> str:
        return self.freeze_commit.committed

    @property
    def preregistered(self) -> bool:
        """Whether the freeze is known to have come before any finding."""
        return self.freeze_commit.had_findings is False

    @property
    def links(self) -> list[Link]:
        return [self.freeze_commit, *self.amendments]

    @cached_property
    def held_rulings(self) -> set[str]:
        return {ruling.id for amendment in self.amendments for ruling in amendment.rulings}

    @property
    def held_seals(self) -> list[HeldSeal]:
        return [seal for amendment in self.amendments for seal in amendment.seals]

    @property
    def superseded_seals(self) -> set[str]:
        """The paths of the seals that no longer stand."""
        return {seal.path for amendment in self.amendments for seal in amendment.superseded}

    @property
    def is_from_first_release(self) -> bool:
        """Whether the freeze was made by the first release, which pinned fewer files by itself."""
        return self.freeze_commit.run_states is None

    @cached_property
    def run_states(self) -> dict[str, RunState] | None:
        """Each run's state at the last link, or None if the first release wrote that link."""
        states: dict[str, RunState] = {}
        for link in self.links:
            states = {} if link.run_states is None else states | {one.run_id: one for one in link.run_states}
        if self.links[-1].run_states is None:
            return None
        return {run_id: state for run_id, state in states.items() if state.sha256}

    @property
    def last_link_name(self) -> str:
        return link_name(len(self.amendments))

    @cached_property
    def latest(self) -> dict[str, str]:
        """Each frozen item's hash as last amended."""
        hashes: dict[str, str | None] = {item.path: item.sha256 for item in self.items}
        for amendment in self.amendments:
            hashes |= {change.path: change.after for change in amendment.changes}
        return {path: sha256 for path, sha256 in hashes.items() if sha256}

    @property
    def folders(self) -> list[str]:
        """The folders that were frozen whole."""
        return sorted({folder.path for link in self.links for folder in link.folders})

    @property
    def entries(self) -> list[dict[str, Any]]:
        """What the chain hashes: the freeze, then each amendment."""
        start = {key: self.document[key] for key in ("freeze_commit", "items")}
        return [start, *(amendment.entry for amendment in self.amendments)]

    @cached_property
    def hashes(self) -> list[str]:
        """The hash of each link. The last is the chain's head."""
        return [canonical_hash(self.entries[0]), *(amendment.hash for amendment in self.amendments)]

    @cached_property
    def known_hashes(self) -> frozenset[str]:
        return frozenset([*self.hashes, *(old.hash for later in self.amendments for old in later.rejoined)])

    def extended(self, entry: dict[str, Any]) -> "Manifest":
        """Add an amendment's entry, keeping every key that we don't know."""
        return parse_manifest(render_document(self.document | {"amendments": [*self.entries[1:], entry]}))


def link_name(number: int) -> str:
    """Name a link of the chain as a sentence would. The freeze is link 0."""
    return f"amendment {number}" if number else "the freeze"


def repository_root(folder: Path) -> Path:
    """Find the top of the work tree without git. Outside one, it is the folder itself."""
    folder = folder.resolve()
    return next((top for top in (folder, *folder.parents) if os.path.lexists(top / ".git")), folder)


def read_manifest(folder: Path) -> Manifest | None:
    """Read the study's manifest, or give None if it isn't frozen."""
    if not os.path.lexists(folder / MANIFEST):
        return None
    content = read_recorded(folder, MANIFEST, MAX_MANIFEST_BYTES)
    return parse_manifest(content, len(folder.resolve().relative_to(repository_root(folder)).parts))


def require_manifest(folder: Path, purpose: str) -> Manifest:
    """Read the manifest, or raise an error that says what needed it."""
    if manifest := read_manifest(folder):
        return manifest
    raise ReviewerError(f"There is nothing to {purpose}: {folder} has no {MANIFEST}. Run `reviewer freeze`.")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_document(folder, MANIFEST, render_document(manifest.document), MAX_MANIFEST_BYTES)


@lru_cache(maxsize=2)
def parse_manifest(content: bytes, depth: int | None = None) -> Manifest:
    """Parse a manifest. `depth` is how far below the top of its repository the study is."""
    if CONFLICT_MARKER.search(content):
        raise ReviewerError(
            f"{MANIFEST} has a merge conflict. Run `reviewer amend --rejoin`. If the conflict was committed, "
            "first take the published side with `git checkout REV -- freeze`."
        )
    document = parse_document(MANIFEST, content, MANIFEST_FORMAT)
    manifest = checked(MANIFEST, document, Manifest)
    manifest.document = document
    _check_paths([manifest.freeze_commit.study or "."], 0)
    _check_paths([*(item.path for item in manifest.items), *manifest.folders], depth)
    for amendment, entry in zip(manifest.amendments, document.get("amendments", ()), strict=True):
        amendment.entry = entry
        _check_paths((change.path for change in amendment.changes), depth)
        optional = [*(held.file for held in amendment.rulings), *(seal.by for seal in amendment.superseded)]
        seals = [*(seal.path for seal in amendment.seals), *(seal.path for seal in amendment.superseded)]
        _check_paths([amendment.file, *seals, *filter(None, optional)], 0)
    for path, count in Counter(item.path for item in manifest.items).most_common(1):
        if count > 1:
            raise refusal(MANIFEST, f"{quoted(path)} is listed twice")
    return manifest


def _check_paths(paths: Iterable[str], depth: int | None) -> None:
    """`depth` is how many folders up a path may go."""
    for path in paths:
        leaves = depth is not None and path.split("/").count("..") > depth
        if leaves or not is_portable(path) or path != posixpath.normpath(path):
            fault = "must be a plain relative path with forward slashes, inside the repository"
            raise refusal(MANIFEST, f"{quoted(path)} {fault}")
