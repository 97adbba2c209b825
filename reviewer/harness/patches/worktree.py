"""A work tree of the target for one arm.

Each has a repository of its own that only borrows the target's objects. So the user's checkout and
its .git are only read, and nothing is left in them whatever kills us. Its history is one commit
with the patches already in it, so that neither `git log`, `git status` nor a file's time tells the
detector what was planted.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.common.text import quoted
from reviewer.harness.patches.applying import apply_patch
from reviewer.harness.patches.escapes import refuse_outward_links
from reviewer.harness.patches.filtered_files import LEAVE_POINTERS, restore_filtered_files

# Git sets these for a hook. Passed on, they would point the detector's git at the user's checkout.
GIT_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_SIGNATURE = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in {"NAME": "reviewer", "EMAIL": "reviewer@localhost", "DATE": "@946684800 +0000"}.items()
}


class Target:
    """`folder` is a repository, or a folder inside one."""

    def __init__(self, folder: Path) -> None:
        repository = Repository.find(folder)
        if repository is None:
            raise ReviewerError(
                f"--target {folder} is in no git repository. Run `git init` there and commit."
            )
        self._repository = repository
        self.root = repository.root
        self.subfolder = folder.resolve().relative_to(self.root)

    def commit(self, revision: str) -> str | None:
        """Find the commit that a revision names, if the target has it."""
        return self._repository.resolve(revision)

    def is_dirty(self) -> bool:
        """Tell whether the checkout has changes that are not committed."""
        # Without the variable, looking at the status rewrites the user's index.
        return bool(self._repository.run("status", "--porcelain", "-uno", env={"GIT_OPTIONAL_LOCKS": "0"}))

    def submodules(self, commit: str) -> list[str]:
        """List the submodules in the target's folder, which a work tree has only as empty folders."""
        entries = self._repository.listing("ls-tree", "-r", "-z", commit)
        return [entry.partition("\t")[2] for entry in entries if entry.startswith("160000 ")]

    def check_out(
        self, commit: str, patches: Mapping[str, Path], hidden: Sequence[Path], tree: Path
    ) -> list[str]:
        """Make `tree`, with the patches (by their names in the study) applied and `hidden` files left out.

        Give the paths that the patches changed.
        """
        own = tree / ".git"
        env = _SIGNATURE | {
            "GIT_DIR": str(own),
            "GIT_WORK_TREE": str(tree),
            "GIT_INDEX_FILE": str(own / "index"),
        }
        hashing = "sha1" if len(commit) == 40 else "sha256"
        tree.mkdir()
        self._repository.run("init", "--quiet", "--template=", f"--object-format={hashing}", env=env)
        objects = self._repository.folder / self._repository.run("rev-parse", "--git-path", "objects")
        (own / "objects" / "info" / "alternates").write_bytes(
            os.fsencode(objects.resolve().as_posix()) + b"\n"
        )
        copy = Repository.require(tree, "A work tree")
        copy.run("read-tree", commit, env=env)
        for name, path in patches.items():
            apply_patch(copy, name, path, self.subfolder, env)
        changed = copy.output("diff-index", "--cached", "--name-only", "-z", commit, env=env)
        inside = [path.relative_to(self.root) for path in hidden if path.is_relative_to(self.root)]
        listed = b"".join(os.fsencode(path.as_posix()) + b"\0" for path in inside)
        copy.output("update-index", "--force-remove", "-z", "--stdin", env=env, stdin=listed)
        snapshot = copy.run(
            "commit-tree", "--no-gpg-sign", "-m", "Target", copy.run("write-tree", env=env), env=env
        )
        copy.run("update-ref", "--no-deref", "HEAD", snapshot, env=env)
        copy.run("checkout-index", "--all", "--index", env=env | LEAVE_POINTERS)
        patched = os.fsdecode(changed).split("\0")[:-1]
        refuse_outward_links(tree, patched)
        restore_filtered_files(self._repository, copy, self.subfolder, env)
        if not (tree / self.subfolder).is_dir():
            raise ReviewerError(
                f"The commit {commit[:12]} has no folder {quoted(self.subfolder)}. Commit it."
            )
        return patched
