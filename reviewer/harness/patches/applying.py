"""Applying a patch to a work tree's index, to the very files that it was made from.

`git apply` drops the first part of each path, which it takes for the `a/` of a usual diff. A patch
made under `diff.noprefix` has none, so `src/app.js` would change `app.js`. Here the patch's own
headers say what its paths mean, and a patch that can be read in two ways is refused.
"""

import re
from collections.abc import Mapping
from functools import partial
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
    content = patch.read_bytes()
    # A checkout on Windows may have converted its line endings, and PowerShell saves it as UTF-16.
    plain = decode(content).replace("\r\n", "\n").encode(errors="replace")
    levels = sorted(strip_levels(plain), reverse=True)
    if not levels:
        raise BrokenArm(f"the patch {name} has paths both with and without a prefix", _MAKE_AGAIN)
    git = partial(copy.run, env=env)
    before, inside = git("write-tree"), subfolder.as_posix()
    errors: list[ReviewerError] = []

    def tree_after(*options: str) -> str | None:
        """Try the patch with these options, and give the tree that it makes."""
        for form in dict.fromkeys((content, content.replace(b"\r\n", b"\n"), plain)):
            try:
                copy.output("apply", "--cached", "--whitespace=nowarn", *options, env=env, stdin=form)
            except ReviewerError as error:
                errors.append(error)
            else:
                tree = git("write-tree")
                git("read-tree", before)
                return tree
        return None

    trees = {tree for level in levels if (tree := tree_after(f"-p{level}"))}
    # Under `diff.relative`, paths start at the folder in which the patch was made.
    if subfolder.parts and not any(git("diff-tree", before, tree, "--", inside) for tree in trees):
        trees |= {tree for level in levels if (tree := tree_after(f"-p{level}", f"--directory={inside}"))}
    if not trees:
        raise BrokenArm(f"the patch {name} doesn't apply", *errors[0].problems)
    if len(trees) > 1:
        raise BrokenArm(f"the patch {name} doesn't show which of two files it is for", _MAKE_AGAIN)
    if trees == {before}:
        raise BrokenArm(f"the patch {name} changes nothing")
    git("read-tree", trees.pop())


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
