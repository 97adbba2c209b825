"""Files that git stores in another form than it checks them out, such as those in Git LFS.

A work tree's repository doesn't have the target's own configuration, where a filter may be set up.
So LFS files are copied from the target's store, and any other filter that would be skipped halts.
"""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from reviewer.common.git import Repository
from reviewer.common.text import quoted
from reviewer.freeze.hashes import lfs_object
from reviewer.harness.halt import BrokenArm

# This keeps git-lfs, if the user has it, from looking for the files itself.
LEAVE_POINTERS = {"GIT_LFS_SKIP_SMUDGE": "1"}
_LARGEST_POINTER = 1024


def restore_filtered_files(
    target: Repository, copy: Repository, subfolder: Path, env: Mapping[str, str]
) -> None:
    """Give the checked-out `copy` the content that the target's own checkout would have."""
    filters = _filters(copy, env)
    for name in sorted(set(filters.values()) - {"lfs"}):
        if _smudges(target, name, {}) and not _smudges(copy, name, env):
            example = next(path for path, used in filters.items() if used == name)
            raise BrokenArm(
                f"the git filter {quoted(name)} is set up only in the target's own repository",
                f"Without it the detector would get {quoted(example)} as git stores it. "
                "Set the filter up with `git config --global`.",
            )
    in_lfs = [path for path, name in filters.items() if name == "lfs"]
    if not in_lfs:
        return
    objects = _lfs_objects(target)
    for path in in_lfs:
        _fill_in(copy.root, path, objects, subfolder)
    # Without git-lfs, `git status` would list the real files as changed.
    listed = b"".join(os.fsencode(path) + b"\0" for path in in_lfs)
    copy.output("update-index", "--assume-unchanged", "-z", "--stdin", env=env, stdin=listed)


def _filters(copy: Repository, env: Mapping[str, str]) -> dict[str, str]:
    """Find the files that have a filter, each with its name."""
    paths = copy.output("ls-files", "-z", env=env)
    answer = copy.output("check-attr", "-z", "--stdin", "filter", env=env, stdin=paths)
    fields = os.fsdecode(answer).split("\0")
    pairs = zip(fields[0::3], fields[2::3], strict=False)
    return {path: name for path, name in pairs if name not in ("unspecified", "unset", "set")}


def _smudges(repository: Repository, name: str, env: Mapping[str, str]) -> bool:
    keys = (f"filter.{name}.smudge", f"filter.{name}.process")
    return any(repository.attempt("config", "--get", key, env=env) not in (None, "cat") for key in keys)


def _lfs_objects(target: Repository) -> Path:
    shared = target.folder / target.run("rev-parse", "--git-common-dir")
    return shared / (target.attempt("config", "--type=path", "--get", "lfs.storage") or "lfs") / "objects"


def _fill_in(tree: Path, path: str, objects: Path, subfolder: Path) -> None:
    file = tree / path
    if file.is_symlink() or not file.is_file() or file.stat().st_size > _LARGEST_POINTER:
        return
    oid = lfs_object(file.read_bytes().replace(b"\r\n", b"\n"))
    if oid is None:
        return
    stored = objects / oid[:2] / oid[2:4] / oid
    if stored.is_file():
        shutil.copyfile(stored, file)
    elif Path(path).is_relative_to(subfolder):
        raise BrokenArm(
            f"the target lacks the Git LFS content of {quoted(path)}",
            "The detector would get only a pointer to it. Run `git lfs fetch --all` in the target.",
        )
