"""A git that behaves the same for everyone, for writing a sample's history."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewer.common.git import Repository

_SETTINGS = {
    "init.defaultBranch": "main",
    # Git reads these two from the user's folders even with no configuration.
    "core.excludesFile": ".git/none",
    "core.attributesFile": ".git/none",
    "maintenance.auto": "false",
}
_ENVIRONMENT = {
    **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "Study lead (sample)"),
    **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "lead@sample.invalid"),
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_COUNT": str(len(_SETTINGS)),
    **{f"GIT_CONFIG_KEY_{number}": key for number, key in enumerate(_SETTINGS)},
    **{f"GIT_CONFIG_VALUE_{number}": value for number, value in enumerate(_SETTINGS.values())},
}
_STILL_NEEDED = ("GIT_EXEC_PATH", "GIT_PYTHON_")


def has_git() -> bool:
    """Whether git runs: macOS has a stand-in of that name, which fails until git is installed."""
    path = shutil.which("git")
    return path is not None and subprocess.run([path, "--version"], capture_output=True).returncode == 0


@contextmanager
def new_repository(folder: Path) -> Iterator[Repository]:
    """Within this, no git in the process sees the user's identity, hooks, signing or GIT_DIR."""
    theirs = {
        name: os.environ.pop(name)
        for name in list(os.environ)
        if name.startswith("GIT_") and not name.startswith(_STILL_NEEDED)
    }
    os.environ.update(_ENVIRONMENT)
    try:
        repository = Repository.init(folder, "--template=")
        # The repository moves afterwards, perhaps to a file system that marks every file executable.
        repository.run("config", "core.fileMode", "false")
        yield repository
    finally:
        for name in _ENVIRONMENT:
            del os.environ[name]
        os.environ.update(theirs)
