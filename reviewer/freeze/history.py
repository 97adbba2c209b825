"""What git remembers: earlier contents of files, and each committed change under freeze/."""

import os
import posixpath
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.git import AS_STORED, Repository
from reviewer.freeze.entries import Item
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.manifest import Manifest

# An amended item may never be committed in that form. A ref keeps git from collecting its content.
_KEPT = "refs/reviewer/items"


class Revision(NamedTuple):
    """One commit's change to one file: its object in each parent, and after. None where it has none."""

    commit: str
    path: str
    before: tuple[str | None, ...]
    after: str | None


def revisions(repository: Repository, path: str, tips: Sequence[str] = ("HEAD",)) -> list[Revision]:
    """List every change at or under a path, oldest first, on both sides of every merge."""
    if repository.head() is None:
        return []
    walk = ("rev-list", "--full-history", "--topo-order", "--reverse", *tips, "--", path)
    if not (commits := repository.output(*walk, env=AS_STORED)):
        return []
    show = ("diff-tree", "--stdin", "-r", "-c", "--root", "--raw", "--no-renames", "--no-abbrev", "-z")
    fields = iter(os.fsdecode(repository.output(*show, "--", path, env=AS_STORED, stdin=commits)).split("\0"))
    found, commit = [], ""
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        # One colon for each parent, a mode and then an object for each parent and the result, a status.
        sides = field.count(":") + 1
        *before, after = (name if name.strip("0") else None for name in field.split()[sides : 2 * sides])
        found.append(Revision(commit, posixpath.relpath(next(fields), repository.prefix), (*before,), after))
    return found


def find_contents(files: WorkingFiles, manifest: Manifest, wanted: Collection[Item]) -> dict[Item, bytes]:
    """Find the content that each file had when it had that hash, if it is on disk or git still has it."""
    found = {item: text for item in wanted if (text := files.content(item.path, item.sha256)) is not None}
    if len(found) == len(wanted) or not (repository := files.repository):
        return found

    def look(places: list[tuple[Item, str]]) -> None:
        with suppress(ReviewerError):
            for (item, _), content in zip(
                places, repository.blobs([name for _, name in places]), strict=True
            ):
                if content is not None and content_hash(content) == item.sha256:
                    found[item] = content

    def likely_places(item: Item) -> list[str]:
        return [
            repository.object_name("HEAD", item.path),
            f"{_KEPT}/{item.sha256}",
            repository.object_name(manifest.commit, item.path, manifest.freeze_commit.study),
            # The index, and the two sides of a conflict in it.
            *(repository.object_name(f":{stage}", item.path) for stage in (0, 2, 3)),
        ]

    look([(item, name) for item in set(wanted) - found.keys() for name in likely_places(item)])
    for item in set(wanted) - found.keys():
        merging = [tip for tip in ("MERGE_HEAD", "REBASE_HEAD") if repository.resolve(tip)]
        versions = {revision.after for revision in revisions(repository, item.path, ["--all", *merging])}
        look([(item, version) for version in versions if version])
    return found


def keep_contents(repository: Repository, contents: dict[Item, bytes]) -> None:
    """Put what isn't committed into git's object store, where a later amendment can find it."""
    committed = repository.blobs([repository.object_name("HEAD", item.path) for item in contents])
    for (item, content), at_head in zip(contents.items(), committed, strict=True):
        if at_head is None or content_hash(at_head) != item.sha256:
            # Without the copy a later amendment only lacks a diff, and says so.
            with suppress(ReviewerError):
                name = repository.output("hash-object", "-w", "--no-filters", "--stdin", stdin=content)
                repository.run("update-ref", f"{_KEPT}/{item.sha256}", name.decode().strip())
