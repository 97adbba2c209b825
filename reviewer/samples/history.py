"""Replays a sample's history, from the steps in its history/steps.toml.

Each step is one commit, with a time (`at`), a `message` and perhaps a `tag`. It may add files as they
finally are (`add`, patterns), and earlier versions from history/NUMBER/, where the first step is 1.
A made-up sample's step may also add the `results` of the runs started by then, and `do` a freeze, seal
or amendment (which takes `why`), as the commands would.
"""

import csv
import io
import shutil
import tomllib
from collections.abc import Mapping
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from reviewer.common.job import Job
from reviewer.common.resources import bundled
from reviewer.common.times import parse_iso
from reviewer.freeze.amending import amend
from reviewer.freeze.freezing import freeze
from reviewer.freeze.seals import seal
from reviewer.samples.own_git import new_repository
from reviewer.workspace import Workspace

_RESULTS = ("runs.csv", "findings.csv", "sessions.csv", "evidence.csv", "events.csv")
ATTRIBUTES = {".gitattributes": b"* text=auto eol=lf\n"}


def copy_plainly(name: str, folder: Path) -> None:
    _write(folder, _final_files(name))


def replay(name: str, folder: Path, job: Job) -> None:
    history = bundled("sample_data") / name / "history"
    steps = tomllib.loads((history / "steps.toml").read_text(encoding="utf-8"))["steps"]
    final = _final_files(name)
    with new_repository(folder) as repository:
        for number, step in enumerate(steps, 1):
            job.step(f"Writing the sample: {step['message']}", (number - 1) / len(steps))
            files = _files_in(history / str(number))
            for pattern in step.get("add", ()):
                files |= {path: data for path, data in final.items() if fnmatchcase(path, pattern)}
            if step.get("results"):
                files |= _results_at(step["at"], final)
            _write(folder, files)
            if "do" in step:
                _do(step, Workspace(folder))
            dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), step["at"].isoformat())
            repository.run("add", "--all")
            repository.run("commit", "--quiet", "-m", step["message"], env=dates)
            if "tag" in step:
                repository.run("tag", step["tag"])
    shutil.rmtree(folder / ".reviewer", ignore_errors=True)


def _do(step: Mapping[str, Any], workspace: Workspace) -> None:
    if step["do"] == "amend":
        amend(workspace, step["why"], now=step["at"])
    elif step["do"] == "freeze":
        freeze(workspace, now=step["at"])
    else:
        seal(workspace, now=step["at"])


def _final_files(name: str) -> dict[str, bytes]:
    study = _files_in(bundled("sample_data") / name)
    rulings = {f"rulings/{path}": data for path, data in _files_in(bundled("rulings") / name).items()}
    return (
        ATTRIBUTES | {path: data for path, data in study.items() if not path.startswith("history/")} | rulings
    )


def _files_in(folder: Path) -> dict[str, bytes]:
    """Read a folder's files, without the caches that opening it or installing it may have left there."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if name[0] != "." and "__pycache__" not in name
    }


def _results_at(moment: datetime, final: Mapping[str, bytes]) -> dict[str, bytes]:
    """Give the result tables, with the runs started by then. A row is one line, and starts with its run."""
    runs = csv.DictReader(io.StringIO(final["runs.csv"].decode()))
    later = tuple(
        f"{run['run_id']},".encode() for run in runs if (parse_iso(run["started_at"]) or moment) > moment
    )
    return {
        name: b"".join(line for line in final[name].splitlines(keepends=True) if not line.startswith(later))
        for name in _RESULTS
    }


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
