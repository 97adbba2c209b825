"""freeze/MANIFEST.json.

`freeze_commit` and `items` never change, and amendments are only appended. Each amendment names the
hash of the one before it, so the last hash stands for the whole chain. A manifest of the wrong
shape, or with a path that leaves the repository, is never loaded.
"""

import hashlib
import json
import os
import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.text import quoted
from reviewer.freeze.documents import Node, parse_document, read_limited, render_document, write_document

MANIFEST = "freeze/MANIFEST.json"
AMENDMENTS = "freeze/amendments"
MAX_MANIFEST_MIB = 32
_SHA256 = re.compile("[0-9a-f]{64}")
_COMMIT = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_UNPORTABLE = re.compile(r"^(/|[a-z]:|$)|[\\\x00-\x1f\ud800-\udfff]|(^|/)\.git(/|$)", re.IGNORECASE)
CONFLICT_MARKER = re.compile(rb"^<{7} ", re.MULTILINE)


class Item(NamedTuple):
    path: str
    sha256: str


class Change(NamedTuple):
    """`before` is None for an item that was added, and `after` for one that went."""

    path: str
    before: str | None
    after: str | None


class HeldRuling(NamedTuple):
    id: str
    sha256: str
    file: str | None


@dataclass(frozen=True)
class Amendment:
    number: int
    date: str
    why: str
    file: str
    sha256: str
    previous: str
    changes: tuple[Change, ...]
    rulings: tuple[HeldRuling, ...]
    folders: tuple[str, ...]
    # Each results table's hash at the time; None if the entry doesn't say.
    results: dict[str, Any] | None
    # The hashes that it had in other chains, before it was rejoined.
    earlier_hashes: tuple[str, ...]
    entry: dict[str, Any] = field(repr=False)

    @property
    def ruling_ids(self) -> list[str]:
        return [ruling.id for ruling in self.rulings]

    @cached_property
    def hash(self) -> str:
        return canonical_hash(self.entry)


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
    amendments: tuple[Amendment, ...]
    document: dict[str, Any] = field(repr=False)

    @cached_property
    def held_rulings(self) -> set[str]:
        return {ruling.id for amendment in self.amendments for ruling in amendment.rulings}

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
        """With one more amendment, and every key that we don't know kept."""
        return parse_manifest(render_document(self.document | {"amendments": [*self.links[1:], entry]}))


def canonical(value: Any) -> bytes:
    """RFC 8785 JSON."""
    import rfc8785

    try:
        return rfc8785.dumps(value)
    except ValueError as error:
        raise ReviewerError(f"{MANIFEST} holds a value that can't be hashed: {error}.") from error


def canonical_hash(value: Any) -> str:
    return _hash_of_json(json.dumps(value))


@lru_cache(maxsize=512)
def _hash_of_json(text: str) -> str:
    # Every committed version of a manifest repeats the amendments before it, and canonical JSON is slow.
    return hashlib.sha256(canonical(json.loads(text))).hexdigest()


def repository_root(folder: Path) -> Path:
    """The top of the work tree, found without git; outside one, the folder itself."""
    folder = folder.resolve()
    return next((top for top in (folder, *folder.parents) if os.path.lexists(top / ".git")), folder)


def is_portable(path: str) -> bool:
    """Whether a path is relative, means the same on every system, and stays out of git's own files."""
    return not _UNPORTABLE.search(path)


def read_manifest(folder: Path) -> Manifest | None:
    if not os.path.lexists(folder / MANIFEST):
        return None
    content = read_limited(safe_path(folder, MANIFEST), MANIFEST, MAX_MANIFEST_MIB)
    return parse_manifest(content, len(folder.resolve().relative_to(repository_root(folder)).parts))


def require_manifest(folder: Path, purpose: str) -> Manifest:
    if manifest := read_manifest(folder):
        return manifest
    raise ReviewerError(f"There is nothing to {purpose}: {folder} has no {MANIFEST}. Run `reviewer freeze`.")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_document(
        safe_path(folder, MANIFEST), MANIFEST, render_document(manifest.document), MAX_MANIFEST_MIB
    )


@lru_cache(maxsize=2)
def parse_manifest(content: bytes, depth: int | None = None) -> Manifest:
    """`depth` is how far below the top of its repository the study is, and so how far up a path may go."""
    if CONFLICT_MARKER.search(content):
        raise ReviewerError(
            f"{MANIFEST} has a merge conflict. Run `reviewer amend --rejoin`. If the conflict was committed, "
            "first take the published side with `git checkout REV -- freeze`."
        )
    document = parse_document(MANIFEST, content)
    start = document.child("freeze_commit")
    commit = start.required("hash", str)
    if not _COMMIT.fullmatch(commit):
        start.refuse("hash", f"{quoted(commit)} is not a commit's full hash")
    items: dict[str, Item] = {}
    for node in document.children("items"):
        item = Item(_path(node, "path", depth), _sha256(node, "sha256"))
        if items.setdefault(item.path, item) is not item:
            node.refuse("path", f"{quoted(item.path)} is listed twice")
    return Manifest(
        commit=commit,
        frozen_on=start.day("committed"),
        preregistered=start.optional("had_findings", bool) is False,
        prefix=_path(start, "study", 0) if "study" in start.values else None,
        items=tuple(items.values()),
        first_folders=_folders(start, depth),
        amendments=tuple(_amendment(node, depth) for node in document.children("amendments", required=False)),
        document=document.values,
    )


def _amendment(node: Node, depth: int | None) -> Amendment:
    def version(change: Node, key: str) -> str | None:
        return None if change.values.get(key) is None else _sha256(change, key)

    def held(ruling: Node) -> HeldRuling:
        file = _path(ruling, "file", 0) if ruling.values.get("file") else None
        return HeldRuling(ruling.required("id", str), _sha256(ruling, "sha256"), file)

    return Amendment(
        number=node.required("number", int),
        date=node.day("date"),
        why=node.required("why", str),
        file=_path(node, "file", 0),
        sha256=_sha256(node, "sha256"),
        previous=node.required("previous", str),
        changes=tuple(
            Change(_path(change, "path", depth), version(change, "from"), version(change, "to"))
            for change in node.children("changes")
        ),
        rulings=tuple(map(held, node.children("rulings"))),
        folders=_folders(node, depth),
        results=node.optional("results", dict),
        earlier_hashes=tuple(_sha256(first, "hash") for first in node.children("rejoined", required=False)),
        entry=node.values,
    )


def _folders(node: Node, depth: int | None) -> tuple[str, ...]:
    return tuple(_path(folder, "path", depth) for folder in node.children("folders", required=False))


def _sha256(node: Node, key: str) -> str:
    text = node.required(key, str)
    if not _SHA256.fullmatch(text):
        node.refuse(key, f"{quoted(text)} is not a SHA-256 hash")
    return text


def _path(node: Node, key: str, depth: int | None) -> str:
    text = node.required(key, str)
    if not is_portable(text):
        node.refuse(
            key, f"{quoted(text)} must be a relative path with forward slashes, inside the repository"
        )
    path = posixpath.normpath(text)
    if depth is not None and path.split("/").count("..") > depth:
        node.refuse(key, f"{quoted(text)} leads outside the repository")
    return path
