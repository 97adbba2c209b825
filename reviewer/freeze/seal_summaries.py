"""What a check needs to know of each seal, without its rows.

The app verifies after every change, and the harness after every arm, so each file is parsed once.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.freeze.cover import Cover
from reviewer.freeze.entries import HeldSeal
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.manifest import Manifest
from reviewer.freeze.seal_files import SEALS, Seal, parse_seal, read_seal, seal_paths


class SealSummary(NamedTuple):
    run_id: str
    is_control: bool
    seeded_runs: int
    cover: Cover
    digest: str
    pictures: tuple[tuple[str, str | None], ...]

    @classmethod
    def of(cls, seal: Seal) -> "SealSummary":
        content = seal.content
        pictures = tuple((picture["path"], picture.get("sha256")) for picture in content.parts["pictures"])
        return cls(seal.run_id, content.is_control, seal.seeded_runs, seal.cover, content.digest, pictures)


# By the hash of a seal's file, or its object id in git.
_summaries: dict[str, SealSummary] = {}


def _seals_on_disk(files: WorkingFiles) -> dict[str, SealSummary]:
    """Summarise every seal, superseded ones included, by its path."""
    return {path: _summary_on_disk(files, path) for path in seal_paths(files.folder)}


def standing_seals(files: WorkingFiles, manifest: Manifest | None) -> dict[str, SealSummary]:
    """Summarise the seals that no amendment has superseded, by their paths."""
    superseded = manifest.superseded_seals if manifest else set()
    return {path: seal for path, seal in _seals_on_disk(files).items() if path not in superseded}


def unheld_seals(files: WorkingFiles, manifest: Manifest) -> list[HeldSeal]:
    """List the seals that no amendment holds yet, as an amendment or a stamp would hold them."""
    held = {seal.path for seal in manifest.held_seals}
    return [
        HeldSeal(path, hashes.with_lf, seal.run_id, seal.is_control)
        for path, seal in _seals_on_disk(files).items()
        if path not in held and (hashes := files.hashes(path))
    ]


def altered_seals(files: WorkingFiles, held: Iterable[HeldSeal]) -> dict[str, SealSummary | HeldSeal]:
    """Find the seals whose own files were edited or deleted, after being committed or held."""
    on_disk = _seals_on_disk(files)
    altered: dict[str, SealSummary | HeldSeal] = {}
    for path, first in _first_summaries(files).items():
        if on_disk.get(path) != first:
            altered[path] = first
    for seal in held:
        if seal.sha256 not in (files.hashes(seal.path) or ()):
            altered[seal.path] = seal
    return altered


def first_objects(files: WorkingFiles) -> dict[str, str]:
    """Name each seal's object in git, as it was first committed."""
    first: dict[str, str] = {}
    for revision in files.history:
        if revision.after and PurePosixPath(revision.path).match(f"{SEALS}/[!.]*.json"):
            first.setdefault(revision.path, revision.after)
    return first


def _summary_on_disk(files: WorkingFiles, path: str) -> SealSummary:
    hashes = files.hashes(path)
    if hashes and hashes.exact in _summaries:
        return _summaries[hashes.exact]
    summary = SealSummary.of(read_seal(files.folder, path))
    if hashes and hashes == files.hashes(path):
        _summaries[hashes.exact] = summary
    return summary


def _first_summaries(files: WorkingFiles) -> dict[str, SealSummary]:
    first = first_objects(files)
    unread = {path: name for path, name in first.items() if name not in _summaries}
    contents = files.repository.blobs(list(unread.values())) if files.repository else []
    for (path, name), content in zip(unread.items(), contents, strict=True):
        with suppress(ReviewerError):
            same_bytes = _summaries.get(content_hash(content or b""))
            _summaries[name] = same_bytes or SealSummary.of(parse_seal(path, content or b""))
    return {path: _summaries[name] for path, name in first.items() if name in _summaries}
