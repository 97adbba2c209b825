"""freeze/MANIFEST.json.

`freeze_commit` and `items` never change, and amendments are only appended. Each amendment names the
hash of the one before it, so the last hash stands for the whole chain. A manifest of the wrong
shape, or with a path that leaves the repository, is never loaded.
"""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from reviewer.common.errors import ReviewerError
from reviewer.common.text import quoted
from reviewer.freeze import entries
from reviewer.freeze.canonical import canonical_hash
from reviewer.freeze.cover import EARLIER_COVERS, Cover, cover_in
from reviewer.freeze.documents import (
    MEBIBYTE,
    parse_document,
    read_recorded,
    refusal,
    render_document,
    required_items,
    write_document,
)
from reviewer.freeze.entries import Amendment, HeldSeal, Item, RunState

__all__ = ["Amendment", "Manifest", "read_manifest", "require_manifest"]

MANIFEST = "freeze/MANIFEST.json"
AMENDMENTS = "freeze/amendments"
MANIFEST_FORMAT = 1
MAX_MANIFEST_BYTES = 32 * MEBIBYTE
CONFLICT_MARKER = re.compile(rb"^<{7} ", re.MULTILINE)
_COMMIT = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class Manifest:
    commit: str
    frozen_on: str
    # Only a freeze that is known to have come before any finding.
    preregistered: bool
    # Where the study was in the repository at the freeze commit.
    prefix: str | None
    items: tuple[Item, ...]
    first_folders: tuple[str, ...]
    # The runs and the results tables at the freeze. The first release recorded neither.
    first_states: dict[str, RunState | None] | None
    first_results: dict[str, Any] | None
    amendments: tuple[Amendment, ...]
    # What the hashes in `run_states` cover. The last link says, since it records each run whose hash is new.
    cover: Cover
    document: dict[str, Any] = field(repr=False)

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
        return self.first_states is None

    @cached_property
    def run_states(self) -> dict[str, RunState] | None:
        """Each run's state at the last link, or None if the first release wrote that link."""
        states: dict[str, RunState | None] | None = None
        for recorded in (self.first_states, *(amendment.run_states for amendment in self.amendments)):
            states = None if recorded is None else {**(states or {}), **recorded}
        if states is None:
            return None
        return {run_id: state for run_id, state in states.items() if state}

    @property
    def last_results(self) -> dict[str, Any] | None:
        """The hash of each results table at the last link, if that records them."""
        return self.amendments[-1].results if self.amendments else self.first_results

    @property
    def last_link_name(self) -> str:
        return link_name(len(self.amendments))

    @cached_property
    def latest(self) -> dict[str, str]:
        """Each frozen item's hash as last amended."""
        hashes: dict[str, str | None] = dict(self.items)
        for amendment in self.amendments:
            hashes |= {change.path: change.after for change in amendment.changes}
        return {path: sha256 for path, sha256 in hashes.items() if sha256}

    @property
    def folders(self) -> list[str]:
        """The folders that were frozen whole."""
        return sorted({*self.first_folders, *(name for later in self.amendments for name in later.folders)})

    @property
    def links(self) -> list[dict[str, Any]]:
        """What the chain hashes: the freeze, then each amendment."""
        start = {key: self.document[key] for key in ("freeze_commit", "items")}
        return [start, *(amendment.entry for amendment in self.amendments)]

    @cached_property
    def hashes(self) -> list[str]:
        """The hash of each link. The last is the chain's head."""
        return [canonical_hash(self.links[0]), *(amendment.hash for amendment in self.amendments)]

    @cached_property
    def known_hashes(self) -> frozenset[str]:
        return frozenset([*self.hashes, *(old for later in self.amendments for old in later.earlier_hashes)])

    def extended(self, entry: dict[str, Any]) -> "Manifest":
        """Add an amendment's entry, keeping every key that we don't know."""
        return parse_manifest(render_document(self.document | {"amendments": [*self.links[1:], entry]}))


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
    start = document["freeze_commit"]
    start.required(dict)
    commit = start["hash"].required(str)
    if not _COMMIT.fullmatch(commit):
        raise refusal(start["hash"], f"{quoted(commit)} is not a commit's full hash")
    items: dict[str, Item] = {}
    for node in required_items(document["items"]):
        item = Item(entries.path_in(node["path"], depth), entries.sha256_in(node["sha256"]))
        if items.setdefault(item.path, item) is not item:
            raise refusal(node["path"], f"{quoted(item.path)} is listed twice")
    covers = [start, *document["amendments"].items][-1]["covers"]
    return Manifest(
        commit=commit,
        frozen_on=entries.day_in(start["committed"]),
        preregistered=start["had_findings"].optional(bool) is False,
        prefix=entries.path_in(start["study"], 0) if start.has("study") else None,
        items=tuple(items.values()),
        first_folders=entries.folders_in(start, depth),
        first_states=entries.run_states_in(start),
        first_results=start["results"].optional(dict),
        amendments=tuple(entries.amendment_in(node, depth) for node in document["amendments"].items),
        cover=cover_in(covers) if covers else EARLIER_COVERS[2],
        document=document.value,
    )
