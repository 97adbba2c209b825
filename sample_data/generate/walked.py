"""Runs the `walked` study for real, and keeps it as the sample: `python -m sample_data.generate.walked`.

It starts from the sample's first commit and runs its reproduce.sh, which needs the extra `walk` and a
browser. Then it stores the new repository as final files and a history that `reviewer demo` replays.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit
from git import Blob, Commit, Repo

from reviewer.common.files import write_atomically
from reviewer.samples.history import ATTRIBUTES
from reviewer.samples.own_git import new_repository

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "sample_data" / "walked"
RULINGS = ROOT / "rulings" / "walked"
INPUTS = ("README.md", "reproduce.sh", "defects.csv", "walk.toml", "patches", "site")
FIRST_TAG = "start"
HEADING = "# The history of the real run, as `python -m sample_data.generate.walked` wrote it.\n\n"


def run_study(folder: Path) -> None:
    """Commit the inputs in an empty folder, and run the study there."""
    for name in INPUTS:
        if (SAMPLE / name).is_dir():
            shutil.copytree(SAMPLE / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(SAMPLE / name, folder / name)
    shutil.copyfile(SAMPLE / "history" / "1" / "study.toml", folder / "study.toml")
    for name, content in ATTRIBUTES.items():
        (folder / name).write_bytes(content)
    with new_repository(folder) as repository:
        repository.run("add", "--all")
        repository.run("commit", "--quiet", "-m", "Describe the site, the defects and the personas")
        programs = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        subprocess.run(["sh", "reproduce.sh"], cwd=folder, env=os.environ | {"PATH": programs}, check=True)


def keep(folder: Path) -> None:
    """Replace the sample with the repository in `folder`."""
    with Repo(folder) as repository:
        commits = list(repository.iter_commits(reverse=True))
        final = files_of(commits[-1])
        stored, steps = dict(final), []
        before: dict[str, bytes] = {}
        for number, commit in enumerate(commits, 1):
            now = files_of(commit)
            changed = [path for path in now if now[path] != before.get(path)]
            stored |= {f"history/{number}/{path}": now[path] for path in changed if now[path] != final[path]}
            steps.append(step_of(commit, [path for path in changed if now[path] == final[path]]))
            before = now
    steps[0]["tag"] = FIRST_TAG
    stored["history/steps.toml"] = (HEADING + tomlkit.dumps({"steps": steps})).encode()
    for old in (SAMPLE, RULINGS):
        shutil.rmtree(old, ignore_errors=True)
    for path, content in stored.items():
        if path not in ATTRIBUTES:
            place = RULINGS / path.removeprefix("rulings/") if path.startswith("rulings/") else SAMPLE / path
            write_atomically(place, content)


def files_of(commit: Commit) -> dict[str, bytes]:
    blobs = (item for item in commit.tree.traverse() if isinstance(item, Blob))
    return {str(blob.path): blob.data_stream.read() for blob in blobs}


def step_of(commit: Commit, added: list[str]) -> dict[str, Any]:
    paths = tomlkit.array()
    paths.extend(sorted(added))
    return {
        "at": commit.committed_datetime,
        "message": str(commit.message).strip(),
        "add": paths.multiline(True),
    }


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        run_study(Path(scratch))
        keep(Path(scratch))
