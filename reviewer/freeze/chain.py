"""Checks the chain of amendments: against itself, against its files, and against git's history."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository, Revision
from reviewer.freeze.documents import canonical_hash
from reviewer.freeze.entries import Amendment
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.manifest import MANIFEST, Manifest, link_name, parse_manifest
from reviewer.freeze.problems import Problem

_ENTRY_LINE = re.compile(rb"Hash of this amendment's entry in the manifest: `([0-9a-f]{64})`\s*\Z")


class Committed(NamedTuple):
    """A link of the chain as a commit first had it: its hash, its place, and that manifest's object."""

    hash: str
    number: int
    commit: str
    blob: str
    repository: Repository

    def amendment(self) -> Amendment:
        """Read it from the manifest that first had it."""
        return parse_manifest(self.repository.blob(self.blob)).amendments[self.number - 1]


class _Version(NamedTuple):
    hashes: list[str]
    known: frozenset[str]


# By object id, which names the same content in every repository and for ever.
_versions: dict[str, _Version | None] = {}


def entry_line(entry: dict[str, Any]) -> str:
    """Write the line that ends an amendment's file. It vouches for the last entry, as no later link does."""
    return f"Hash of this amendment's entry in the manifest: `{_entry_hash(entry)}`"


def _entry_hash(entry: dict[str, Any]) -> str:
    return canonical_hash({key: value for key, value in entry.items() if key != "sha256"})


def chain_paths(folder: Path, manifest: Manifest) -> list[str]:
    """List the files that the amendments write and pin. The last one is broken without the earlier ones'."""
    files, paths = WorkingFiles(folder), [MANIFEST]
    for amendment in manifest.amendments:
        paths += [amendment.file, *(change.path for change in amendment.changes)]
        held = {ruling.file: ruling.sha256 for ruling in amendment.rulings}
        held |= {seal.path: seal.sha256 for seal in amendment.seals}
        paths += [path for path, sha256 in held.items() if path and sha256 in (files.hashes(path) or ())]
    return list(dict.fromkeys(paths))


def _broken_links(files: WorkingFiles, manifest: Manifest) -> Iterator[Problem]:
    """Find the faults in the chain that show without git."""
    for place, amendment in enumerate(manifest.amendments, 1):
        hashes = files.hashes(amendment.file)
        if amendment.number != place:
            fault = f"Amendment {amendment.number} is in place {place}: amendments were reordered or dropped."
            yield Problem("chain_broken", MANIFEST, fault)
        elif amendment.previous != manifest.hashes[place - 1]:
            before = link_name(place - 1)
            fault = f"Amendment {place} doesn't follow from {before}: one of them was edited or replaced."
            yield Problem("chain_broken", MANIFEST, fault)
        elif not hashes or amendment.sha256 not in hashes:
            fault = f"The file of amendment {place} was {'edited' if hashes else 'deleted'}."
            yield Problem("chain_broken", amendment.file, fault)
        elif place == len(manifest.amendments):
            stated = _ENTRY_LINE.search((files.content(amendment.file) or b"")[-200:])
            if stated and stated[1].decode() != _entry_hash(amendment.entry):
                yield Problem("chain_broken", MANIFEST, f"Amendment {place} was edited after it was written.")


def committed_links(files: WorkingFiles, history: Sequence[Revision] | None = None) -> list[Committed]:
    """List every link that a commit appended, by default up to HEAD. One that rewrote the chain adds none."""
    if not (repository := files.repository):
        return []
    changes = [revision for revision in history or files.history if revision.path == MANIFEST]
    _read_versions(repository, [name for one in changes for name in (*one.before, one.after) if name])
    links: dict[str, Committed] = {}
    for change in changes:
        if not change.after or not (after := _versions[change.after]):
            continue
        before = [_versions[name] for name in change.before if name]
        known = [version.known for version in before if version]
        if not all(earlier <= after.known for earlier in known):
            continue
        for number, link in enumerate(after.hashes):
            is_second_freeze = number == 0 and bool(links)
            if not is_second_freeze and not any(link in earlier for earlier in known):
                links.setdefault(link, Committed(link, number, change.commit, change.after, repository))
    return list(links.values())


def _read_versions(repository: Repository, names: list[str]) -> None:
    unread = [name for name in dict.fromkeys(names) if name not in _versions]
    # A few at a time, since each may take megabytes.
    for start in range(0, len(unread), 20):
        batch = unread[start : start + 20]
        for name, content in zip(batch, repository.blobs(batch), strict=True):
            try:
                manifest = parse_manifest(content or b"")
                _versions[name] = _Version(manifest.hashes, manifest.known_hashes)
            except ReviewerError:
                _versions[name] = None


def is_committed(files: WorkingFiles, manifest: Manifest) -> bool:
    """Tell whether git has the chain's last link."""
    return any(link.hash == manifest.hashes[-1] for link in committed_links(files))


def lost_amendments(manifest: Manifest, links: Sequence[Committed]) -> list[Committed]:
    """Find the committed amendments that the manifest no longer has, in place or rejoined."""

    def is_rejoined(link: Committed) -> bool:
        heirs = [later for later in manifest.amendments for old in later.rejoined if old.hash == link.hash]
        if not heirs:
            return False
        first = link.amendment()
        says_the_same = any((heir.why, heir.date) == (first.why, first.date) for heir in heirs)
        return says_the_same and manifest.held_rulings.issuperset(first.ruling_ids)

    return [
        link for link in links if link.number and link.hash not in manifest.hashes and not is_rejoined(link)
    ]


def chain_problems(files: WorkingFiles, manifest: Manifest) -> list[Problem]:
    """Check the chain against itself, its files and git's history."""
    problems = list(_broken_links(files, manifest))
    if not any(problem.path == MANIFEST for problem in problems):
        for link in lost_amendments(manifest, committed_links(files)):
            fault = (
                f"Amendment {link.number} of commit {link.commit[:10]} was dropped or edited. Restore the "
                "manifest from git or, if a merge lost it, run `reviewer amend --rejoin`."
            )
            problems.append(Problem("chain_broken", MANIFEST, fault))
    return problems


def require_whole_chain(files: WorkingFiles, manifest: Manifest) -> None:
    """Raise if the chain is broken, since building on it would only make it harder to mend."""
    if problems := chain_problems(files, manifest):
        raise ReviewerError(
            "The chain of amendments is broken. Restore it from git first; `reviewer verify` checks it.",
            *(f"{problem.path}: {problem.message}" for problem in problems),
        )
