"""Runs a sample's reproduce.sh, and stores the repository as files and a history for `reviewer demo`."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomlkit
from git import Blob, Commit, Repo

from reviewer.common.files import write_atomically
from reviewer.samples.history import ATTRIBUTES
from reviewer.samples.own_git import new_repository

ROOT = Path(__file__).parents[2]
FIRST_TAG = "start"


def run_study(name: str, inputs: Iterable[str], message: str, folder: Path) -> None:
    """Commit a sample's inputs, as they first were, in an empty folder, and run the study there."""
    sample = ROOT / "sample_data" / name
    for path in inputs:
        first = sample / "history" / "1" / path
        if (sample / path).is_dir():
            shutil.copytree(sample / path, folder / path, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(first if first.exists() else sample / path, folder / path)
    for path, content in ATTRIBUTES.items():
        (folder / path).write_bytes(content)
    with new_repository(folder) as repository:
        repository.run("add", "--all")
        repository.run("commit", "--quiet", "-m", message)
        programs = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        env = os.environ | {"PATH": programs, "PYTHONDONTWRITEBYTECODE": "1"}
        subprocess.run(["sh", "reproduce.sh"], cwd=folder, env=env, check=True)


def keep(name: str, folder: Path) -> None:
    """Replace the sample with the repository in `folder`."""
    sample, rulings = ROOT / "sample_data" / name, ROOT / "rulings" / name
    heading = f"# The history of the real run, as `python -m sample_data.generate.{name}` wrote it.\n\n"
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
    stored["history/steps.toml"] = (heading + tomlkit.dumps({"steps": steps})).encode()
    for old in (sample, rulings):
        shutil.rmtree(old, ignore_errors=True)
    for path, content in stored.items():
        if path not in ATTRIBUTES:
            place = rulings / path.removeprefix("rulings/") if path.startswith("rulings/") else sample / path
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
