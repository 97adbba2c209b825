"""Applying a patch to a work tree's index, to the very files that it was made from.

`git apply` drops the first part of each path, which it takes for the `a/` of a usual diff. A patch
made under `diff.noprefix` has none, so `src/app.js` would change `app.js`. Here the patch's own
headers say what its paths mean, and a patch that can be read in two ways is refused.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.git import Repository
from reviewer.harness.halt import BrokenArm

_GIT_HEADER = re.compile(
    rb"^diff --git (?P<both>.*)\n(?:(?:old|new) mode .*\n|(?:dis)?similarity .*\n)*"
    rb"(?:(?:rename|copy) from (?P<old>.*)\n(?:rename|copy) to (?P<new>.*)$)?",
    re.MULTILINE,
)
_PLAIN_HEADER = re.compile(rb"^--- ([^\t\n]*).*\n\+\+\+ ([^\t\n]*).*\n@@ ", re.MULTILINE)
_NO_FILE = b"/dev/null"
_MAKE_AGAIN = "Make it again with `git diff --src-prefix=a/ --dst-prefix=b/ --no-relative`."


def apply_patch(copy: Repository, name: str, patch: Path, subfolder: Path, env: Mapping[str, str]) -> None:
    """Apply a patch, called `name` in the study. `subfolder` is the target's folder in its repository."""
    _Application(copy, name, patch, env).run(subfolder)


def strip_levels(patch: bytes) -> set[int]:
    """Tell how many leading parts of its paths are not the files' own: 0, 1, or both if it doesn't show.

    The set is empty if the patch mixes the two.
    """
    patch = patch.replace(b"\r\n", b"\n")
    sections = [_git_levels(header) for header in _GIT_HEADER.finditer(patch)]
    if not sections:
        sections = [_plain_levels(*names) for names in _PLAIN_HEADER.findall(patch)]
    return {0, 1}.intersection(*sections)


def _git_levels(header: re.Match[bytes]) -> set[int]:
    both = header["both"]
    name = both[: len(both) // 2]
    old, new = header["old"] or name, header["new"] or name
    return {0} if both == old + b" " + new else {1}


def _plain_levels(old: bytes, new: bytes) -> set[int]:
    names = [name.lstrip(b'"') for name in (old, new) if name != _NO_FILE]
    tops = [name.partition(b"/")[0] for name in names]
    if any(b"/" not in name for name in names) or (len(tops) == 2 and tops[0] == tops[1]):
        return {0}
    return {1} if set(tops) <= {b"a", b"b"} else {0, 1}


class _Application:
    def __init__(self, copy: Repository, name: str, patch: Path, env: Mapping[str, str]) -> None:
        self._copy = copy
        self._name = name
        content = patch.read_bytes()
        # A checkout on Windows may have converted its line endings, and PowerShell saves it as UTF-16.
        self._plain = decode(content).replace("\r\n", "\n").encode(errors="replace")
        self._forms = dict.fromkeys((content, content.replace(b"\r\n", b"\n"), self._plain))
        self._env = env
        self._before = self._git("write-tree")
        self._errors: list[ReviewerError] = []

    def run(self, subfolder: Path) -> None:
        levels = sorted(strip_levels(self._plain), reverse=True)
        if not levels:
            raise BrokenArm(f"the patch {self._name} has paths both with and without a prefix", _MAKE_AGAIN)
        trees = {tree for level in levels if (tree := self._tree_after(f"-p{level}"))}
        # Under `diff.relative`, paths start at the folder in which the patch was made.
        if subfolder.parts and not any(self._changes(tree, subfolder) for tree in trees):
            inside = f"--directory={subfolder.as_posix()}"
            trees |= {tree for level in levels if (tree := self._tree_after(f"-p{level}", inside))}
        if not trees:
            raise BrokenArm(f"the patch {self._name} doesn't apply", *self._errors[0].problems)
        if len(trees) > 1:
            raise BrokenArm(f"the patch {self._name} doesn't show which of two files it is for", _MAKE_AGAIN)
        if trees == {self._before}:
            raise BrokenArm(f"the patch {self._name} changes nothing")
        self._git("read-tree", trees.pop())

    def _tree_after(self, *options: str) -> str | None:
        """Try the patch with these options, and give the tree that it makes."""
        for content in self._forms:
            try:
                self._copy.output(
                    "apply", "--cached", "--whitespace=nowarn", *options, env=self._env, stdin=content
                )
            except ReviewerError as error:
                self._errors.append(error)
            else:
                tree = self._git("write-tree")
                self._git("read-tree", self._before)
                return tree
        return None

    def _changes(self, tree: str, subfolder: Path) -> bool:
        return bool(self._git("diff-tree", "--name-only", self._before, tree, "--", subfolder.as_posix()))

    def _git(self, *arguments: str) -> str:
        return self._copy.run(*arguments, env=self._env)
