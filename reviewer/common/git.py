"""The git repository that a study is in, if it is in one."""

import getpass
import io
import os
import posixpath
import re
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

# Without this GitPython refuses to load where git isn't installed, and most commands don't need it.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")

import git

from reviewer.common.errors import ReviewerError
from reviewer.common.text import printable

# A copied repository's configuration must not get to run a program when we only look at it.
_SAFE_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "core.quotepath=false", "--literal-pathspecs")
# Reading history must see what was really committed, and fetch nothing into a partial clone.
_AS_STORED = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_NO_LAZY_FETCH": "1"}
PARTIAL_CLONE = "This partial clone lacks old files, and reviewer fetches nothing. Clone without --filter."
_OBJECT_HEADER = re.compile(rb"[0-9a-f]+ (\w+) (\d+)\n")
_PATHS_ON_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
_LOCKED = re.compile(r"\.lock': File exists|cannot lock ref")
_LOCK_ATTEMPTS = 30
_FATAL = 128


class GitFailed(ReviewerError):
    """A git command failed. The message is git's own."""

    def __init__(self, command: str, error: git.GitCommandError) -> None:
        said = (error.stderr or error.stdout).strip().removeprefix("stderr: ").strip("'").strip()
        hint = [PARTIAL_CLONE] if "promisor remote" in said else []
        super().__init__(f"git {command} failed: {said}", *hint)
        self.is_fatal = error.status == _FATAL


class Revision(NamedTuple):
    """One commit's change to one file: its object in each parent, and after. None where it has none."""

    commit: str
    path: str
    before: tuple[str | None, ...]
    after: str | None


def identity(folder: Path) -> str:
    """Who is at the keyboard, as git would say; their login name if git has no identity."""
    name = os.environ.get("GIT_AUTHOR_NAME") or _configured(folder, "user.name") or _login()
    email = os.environ.get("GIT_AUTHOR_EMAIL") or _configured(folder, "user.email")
    return f"{name} <{email}>" if email else name


def _configured(folder: Path, key: str) -> str:
    with suppress(git.GitError, OSError):
        return str(git.Git(folder).config("--get", key)).strip()
    return ""


def _login() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"


def _execute(
    folder: Path, arguments: Sequence[str], env: Mapping[str, str] | None = None, stdin: bytes | None = None
) -> bytes:
    with nullcontext() if stdin is None else tempfile.TemporaryFile() as given:
        if given and stdin:
            given.write(stdin)
            given.seek(0)
        command = [git.Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *_SAFE_OPTIONS, *arguments]
        try:
            printed = git.Git(folder).execute(
                command, istream=given, stdout_as_string=False, strip_newline_in_stdout=False, env=env
            )
        except git.GitCommandNotFound as error:
            raise ReviewerError("This needs git, which is not installed.") from error
        except git.GitCommandError as error:
            raise GitFailed(arguments[0], error) from error
    return bytes(printed)


class Repository:
    """Paths are relative to `folder`, with forward slashes."""

    def __init__(self, repo: git.Repo, folder: Path) -> None:
        self._repo = repo
        self.folder = folder
        self.root = Path(str(repo.working_tree_dir)).resolve()
        # The folder as git names it: "." at the top of the repository.
        self.prefix = Path(os.path.relpath(folder.resolve(), self.root)).as_posix()

    @classmethod
    def find(cls, folder: Path) -> "Repository | None":
        try:
            repo = git.Repo(folder, search_parent_directories=True, expand_vars=False)
        except (git.GitError, OSError, ValueError):
            return None
        return cls(repo, folder) if repo.working_tree_dir else None

    @classmethod
    def require(cls, folder: Path, purpose: str) -> "Repository":
        """Find the folder's repository, or raise an error that says what needed it."""
        if repository := cls.find(folder):
            return repository
        raise ReviewerError(
            f"{purpose} needs git, and {folder} is in no repository. Run `git init` and commit the study."
        )

    @classmethod
    def init(cls, folder: Path, *options: str) -> "Repository":
        """Make the folder an empty repository."""
        _execute(folder, ["init", *options])
        return cls.require(folder, "A new repository")

    @classmethod
    def start(cls, folder: Path) -> "Repository":
        """Make the folder a repository, and commit every file in it that git doesn't ignore."""
        if existing := cls.find(folder):
            raise ReviewerError(f"{folder} is already in the repository {existing.root}.")
        repository = cls.init(folder)
        repository.commit(["."], "Start the study")
        return repository

    def head(self) -> str | None:
        """The commit checked out, read from git's files without starting a process."""
        try:
            return git.SymbolicReference.dereference_recursive(self._repo, "HEAD")
        except (ValueError, OSError):
            return self.attempt("rev-parse", "--verify", "--quiet", "HEAD")

    def output(
        self, *arguments: str, env: Mapping[str, str] | None = None, stdin: bytes | None = None
    ) -> bytes:
        """What a git command prints, exactly."""
        # In a worktree's hooks git sets GIT_DIR alone, which would make our folder the top of the tree.
        if "GIT_DIR" in os.environ:
            env = {"GIT_DIR": str(self._repo.git_dir), "GIT_WORK_TREE": str(self.root), **(env or {})}
        return _execute(self.folder, arguments, env, stdin)

    def run(self, *arguments: str, env: Mapping[str, str] | None = None) -> str:
        return self.output(*arguments, env=env).decode("utf-8", "surrogateescape").rstrip("\n")

    def attempt(self, *arguments: str, env: Mapping[str, str] | None = None) -> str | None:
        """Run a command whose failure means "no", and give None for that.

        It still raises if git refuses the whole repository, as it does one that another user owns.
        """
        try:
            return self.run(*arguments, env=env)
        except GitFailed as error:
            if error.is_fatal:
                self.run("rev-parse", "--git-dir")
            return None

    def listing(self, *arguments: str) -> list[str]:
        """The entries printed by a command that was given -z."""
        return self.run(*arguments, env=_AS_STORED).split("\0")[:-1]

    def files_at(self, commit: str, prefix: str | None = None) -> list[str]:
        """The folder's files in a commit. `prefix` is where the folder was then, if it moved."""
        top = self._from_root(".", prefix)
        listed = self.listing("ls-tree", "-r", "--full-tree", "--name-only", "-z", commit, "--", top)
        return [path.removeprefix(f"{top}/") for path in listed]

    def contents_at(
        self, commit: str, paths: Sequence[str], prefix: str | None = None
    ) -> dict[str, bytes | None]:
        contents = self.blobs([self.object_name(commit, path, prefix) for path in paths])
        return dict(zip(paths, contents, strict=True))

    def resolve(self, revision: str) -> str | None:
        """The commit that a revision names, if this clone has it."""
        name = f"{revision}^{{commit}}"
        return self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", name, env=_AS_STORED)

    def is_shallow(self) -> bool:
        return (Path(self._repo.common_dir) / "shallow").is_file()

    def object_name(self, revision: str, path: str, prefix: str | None = None) -> str:
        """A file at a revision, as `blobs` takes it. `prefix` is where the folder was then, if it moved."""
        return f"{revision}:{self._from_root(path, prefix)}"

    def _from_root(self, path: str, prefix: str | None = None) -> str:
        return posixpath.normpath(posixpath.join(prefix or self.prefix, path))

    def blobs(self, names: Sequence[str]) -> list[bytes | None]:
        """The content of each object, or None where there is no such file, all from one process."""
        if not names:
            return []
        asked = b"".join(os.fsencode(name).replace(b"\n", b"?") + b"\n" for name in names)
        answer = io.BytesIO(self.output("cat-file", "--batch", env=_AS_STORED, stdin=asked))
        contents: list[bytes | None] = []
        for _ in names:
            header = _OBJECT_HEADER.fullmatch(answer.readline())
            content = answer.read(int(header[2]) + 1)[:-1] if header else None
            contents.append(content if header and header[1] == b"blob" else None)
        return contents

    def blob(self, name: str) -> bytes:
        """The content of one object, which is empty where there is no such file."""
        return self.blobs([name])[0] or b""

    def revisions(self, path: str, tips: Sequence[str] = ("HEAD",)) -> list[Revision]:
        """List every change at or under a path, oldest first, on both sides of every merge."""
        walk = ("rev-list", "--full-history", "--topo-order", "--reverse", *tips, "--", path)
        if self.head() is None or not (commits := self.output(*walk, env=_AS_STORED)):
            return []
        show = ("diff-tree", "--stdin", "-r", "-c", "--root", "--raw", "--no-renames", "--no-abbrev", "-z")
        fields = iter(os.fsdecode(self.output(*show, "--", path, env=_AS_STORED, stdin=commits)).split("\0"))
        found, commit = [], ""
        for field in fields:
            if not field.startswith(":"):
                commit = field
                continue
            # One colon for each parent, a mode and then an object for each parent and the result, a status.
            sides = field.count(":") + 1
            *before, after = (name if name.strip("0") else None for name in field.split()[sides : 2 * sides])
            found.append(Revision(commit, posixpath.relpath(next(fields), self.prefix), (*before,), after))
        return found

    def stage(self, paths: Iterable[str]) -> None:
        """Put each path in the index as it is on disk: added, changed or removed."""
        self._write("update-index", "--add", "--remove", "-z", "--stdin", paths=paths)

    def commit(self, paths: Iterable[str], message: str) -> None:
        """Commit these paths and nothing else that is staged. It works without a git identity."""
        names = [posixpath.normpath(path) for path in paths]
        folders = [name for name in names if (self.folder / name).is_dir()]
        if folders:
            self._write("add", "--all", *_PATHS_ON_STDIN, paths=folders)
        self.stage(name for name in names if name not in folders)
        # Git refuses a path that it has never seen, and a commit that changes nothing.
        differing = ("diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z")
        changed = set(self.listing(*differing)).intersection(map(self._from_root, names))
        changed.update(self.listing(*differing, "--", *folders) if folders else ())
        if chosen := sorted(posixpath.relpath(name, self.prefix) for name in changed):
            options = ("--quiet", "--only", "-m", printable(message), *_PATHS_ON_STDIN)
            self._write("commit", *options, paths=chosen, env=self._fallback_identity())

    def conclude_merge(self, message: str) -> None:
        """Git can't commit a part of a merge, so this commits all that is staged."""
        self._write("commit", "--quiet", "-m", printable(message), env=self._fallback_identity())

    def _fallback_identity(self) -> dict[str, str]:
        fallback: dict[str, str] = {}
        for role in ("AUTHOR", "COMMITTER"):
            if self.attempt("var", f"GIT_{role}_IDENT") is None:
                name = _configured(self.folder, "user.name") or _login()
                fallback |= {f"GIT_{role}_NAME": name, f"GIT_{role}_EMAIL": f"{_login()}@localhost"}
        return fallback

    def _write(
        self, *arguments: str, paths: Iterable[str] = (), env: Mapping[str, str] | None = None
    ) -> None:
        """Paths go in on stdin, since thousands don't fit a command line. Waits for another git's lock."""
        listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
        for attempts_left in reversed(range(_LOCK_ATTEMPTS)):
            try:
                self.output(*arguments, env=env, stdin=listed)
            except ReviewerError as error:
                if not attempts_left or not _LOCKED.search(str(error)):
                    raise
                time.sleep(0.1)
            else:
                return
