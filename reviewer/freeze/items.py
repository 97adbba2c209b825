"""Which files a freeze covers, and how they differ from the manifest."""

import os
import posixpath
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.text import quoted
from reviewer.freeze.documents import canonical_hash
from reviewer.freeze.entries import Change, is_portable
from reviewer.freeze.hashes import WorkingFiles
from reviewer.freeze.manifest import Manifest, repository_root
from reviewer.study.folder import SETTINGS_FILE, table_files, table_of
from reviewer.workspace import Workspace

WALK_FILE = "walk.toml"
FROZEN_TABLES = ("defects", "plan")
# The record pins itself in other ways, and the cache is not part of the study.
_NEVER_FROZEN = ("freeze", "rulings", ".reviewer")


class Named(NamedTuple):
    files: list[str]
    folders: list[str]


def is_always_frozen(path: str, by_first_release: bool = False) -> bool:
    """Tell whether a file is frozen by being there."""
    if by_first_release:
        from reviewer.store import format1

        if format1.was_unknown_to_first_freeze(path):
            return False
    return path in (SETTINGS_FILE, WALK_FILE) or table_of(path) in FROZEN_TABLES


def always_frozen(folder: Path) -> list[str]:
    """List the files that are frozen by being there, whether or not the manifest lists them."""
    tables = table_files(folder)
    settings = [name for name in (SETTINGS_FILE, WALK_FILE) if (folder / name).is_file()]
    return [*settings, *(path for table in FROZEN_TABLES for path in tables[table])]


def to_pin(workspace: Workspace, named: Named, frozen: Container[str] = ()) -> set[str]:
    """List what a freeze or an amendment pins: what is always frozen, the patches, and what is named."""
    in_folders = _files_in(WorkingFiles(workspace.folder), named.folders)
    return {*always_frozen(workspace.folder), *_patches(workspace, frozen), *named.files, *in_folders}


def _files_in(files: WorkingFiles, folders: Sequence[str]) -> list[str]:
    """List the files of these folders that git has or doesn't ignore, including any deleted since."""
    if not folders or not (repository := files.repository):
        return []
    listed = repository.listing(
        "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *folders
    )
    return sorted({path for path in listed if path.split("/")[0] not in _NEVER_FROZEN})


def _patches(workspace: Workspace, frozen: Container[str]) -> list[str]:
    """List the patches that the defects name, other than those already frozen, which may have gone."""
    paths = []
    for row in workspace.store.query("frozen_patches"):
        written = posixpath.normpath(row["patch"].replace("\\", "/"))
        if written in frozen:
            continue
        try:
            paths.append(_relative(workspace.folder, written))
        except ReviewerError as error:
            raise ReviewerError(f"The patch of the defect {quoted(row['defect_id'])}: {error}") from error
    return paths


def named(folder: Path, paths: Iterable[str | Path]) -> Named:
    """Spell the files and folders that a user gave as the manifest has them."""
    found = Named([], [])
    for given in paths:
        path = _relative(folder, given)
        if path.split("/")[0] in _NEVER_FROZEN:
            raise ReviewerError(f"{quoted(path)} can't be frozen: reviewer itself writes there.")
        (found.folders if (folder / path).is_dir() else found.files).append(path)
    return found


def _relative(folder: Path, given: str | Path) -> str:
    target = folder / given
    if "\0" in str(given) or not os.path.lexists(target):
        raise ReviewerError(f"{quoted(given)} is not in {folder}. Check its name.")
    # A link in its last part is left as it is, to be refused by name.
    location = target.resolve() if target.is_dir() else target.parent.resolve() / target.name
    if not location.is_relative_to(root := repository_root(folder)):
        raise ReviewerError(f"{quoted(given)} is outside the repository {root}. Move it in, and commit it.")
    path = Path(os.path.relpath(location, folder)).as_posix()
    check_freezable(folder, [path])
    return path


def check_freezable(folder: Path, paths: Iterable[str]) -> None:
    """Refuse a path that a manifest can't hold, or whose content git doesn't keep."""
    for path in paths:
        if not is_portable(path):
            raise ReviewerError(
                f"{quoted(path)} can't be frozen: a manifest can't hold that name. Rename it."
            )
        if (folder / path).is_symlink():
            raise ReviewerError(
                f"{quoted(path)} is a link, of which git keeps no content. Put the file itself there."
            )
        safe_path(folder, path, repository_root(folder))


def pending_changes(files: WorkingFiles, manifest: Manifest, also: Iterable[str] = ()) -> list[Change]:
    """Find each frozen item that changed, went or appeared."""
    latest, whole = manifest.latest, _files_in(files, manifest.folders)
    present = [
        path for path in always_frozen(files.folder) if is_always_frozen(path, manifest.is_from_first_release)
    ]
    paths = sorted({*latest, *present, *whole, *also})
    now = files.stored_hashes(paths, latest)
    changes = (Change(path, latest.get(path), now.get(path)) for path in paths)
    return [change for change in changes if change.before != change.after]


def results_hashes(files: WorkingFiles) -> Mapping[str, str]:
    """Hash each results table, whatever its line endings and however many files it has."""
    return {
        table: canonical_hash([hashes.with_lf for path in paths if (hashes := files.hashes(path))])
        for table, paths in table_files(files.folder).items()
        if paths and table not in FROZEN_TABLES
    }


def changed_tables(files: WorkingFiles, manifest: Manifest) -> list[str] | None:
    """Name the results tables whose files differ from the last link's. It is None if that doesn't say."""
    from reviewer.store import format1

    then = manifest.links[-1].results
    if then is None:
        return None
    now = results_hashes(files)
    # A link says nothing of the files of tables that came after it.
    known = manifest.cover.as_json().keys() if manifest.run_states is not None else format1.FIRST_TABLES
    return [table for table in sorted({*then, *now} & {*then, *known}) if then.get(table) != now.get(table)]
