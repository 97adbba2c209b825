"""What git remembers of the record: the earlier contents of its files."""

from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from reviewer.common.errors import ReviewerError
from reviewer.freeze.entries import Item
from reviewer.freeze.hashes import WorkingFiles, content_hash
from reviewer.freeze.manifest import MANIFEST, Manifest

if TYPE_CHECKING:
    from reviewer.common.git import Repository

# An amended item may never be committed in that form. A ref keeps git from collecting its content.
_KEPT = "refs/reviewer/items"


def last_commit_with_manifest(files: WorkingFiles) -> str | None:
    """Name the commit that last wrote the manifest, whether or not it was deleted since."""
    commits = [revision.commit for revision in files.history if revision.path == MANIFEST and revision.after]
    return commits[-1] if commits else None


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
        versions = {revision.after for revision in repository.revisions(item.path, ["--all", *merging])}
        look([(item, version) for version in versions if version])
    return found


def keep_contents(repository: "Repository", contents: dict[Item, bytes]) -> None:
    """Put what isn't committed into git's object store, where a later amendment can find it."""
    committed = repository.blobs([repository.object_name("HEAD", item.path) for item in contents])
    for (item, content), at_head in zip(contents.items(), committed, strict=True):
        if at_head is None or content_hash(at_head) != item.sha256:
            # Without the copy a later amendment only lacks a diff, and says so.
            with suppress(ReviewerError):
                name = repository.output("hash-object", "-w", "--no-filters", "--stdin", stdin=content)
                repository.run("update-ref", f"{_KEPT}/{item.sha256}", name.decode().strip())
