"""Replays a sample's history, from the steps in its history/steps.toml.

Each step is one commit, with a time (`at`) and a `message`. It may add files as they finally are
(`add`, patterns), add earlier versions from history/ (`add_earlier`), add the `results` of the runs
started by then, and `do` a freeze, seal or amendment (which takes `why`), as the commands would.
"""

import csv
import io
import shutil
import tomllib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

from reviewer.common.job import Job
from reviewer.common.resources import bundled
from reviewer.freeze.amending import amend
from reviewer.freeze.freezing import freeze
from reviewer.freeze.seals import seal
from reviewer.samples.own_git import new_repository
from reviewer.workspace import Workspace

_RESULTS = ("runs.csv", "findings.csv", "sessions.csv", "evidence.csv", "events.csv")
_ATTRIBUTES = {".gitattributes": b"* text=auto eol=lf\n"}


def copy_plainly(name: str, folder: Path) -> None:
    _write(folder, _final_files(name))


def replay(name: str, folder: Path, job: Job) -> None:
    history = bundled("sample_data") / name / "history"
    steps = tomllib.loads((history / "steps.toml").read_text(encoding="utf-8"))["steps"]
    final = _final_files(name)
    with new_repository(folder) as repository:
        for number, step in enumerate(steps):
            job.step(f"Writing the sample: {step['message']}", number / len(steps))
            files = {path: (history / path).read_bytes() for path in step.get("add_earlier", ())}
            for pattern in step.get("add", ()):
                files |= {path: data for path, data in final.items() if PurePosixPath(path).match(pattern)}
            if step.get("results"):
                files |= _results_at(step["at"], final)
            _write(folder, files)
            if "do" in step:
                _do(step, Workspace(folder))
            dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), step["at"].isoformat())
            repository.run("add", "--all")
            repository.run("commit", "--quiet", "-m", step["message"], env=dates)
    shutil.rmtree(folder / ".reviewer", ignore_errors=True)


def _do(step: Mapping[str, Any], workspace: Workspace) -> None:
    if step["do"] == "amend":
        amend(workspace, step["why"], now=step["at"])
    else:
        {"freeze": freeze, "seal": seal}[step["do"]](workspace, now=step["at"])


def _final_files(name: str) -> dict[str, bytes]:
    sources = {"": bundled("sample_data") / name, "rulings/": bundled("rulings") / name}
    files = {
        prefix + path.relative_to(source).as_posix(): path
        for prefix, source in sources.items()
        for path in source.rglob("*")
        if path.is_file()
    }
    return _ATTRIBUTES | {
        stored: path.read_bytes()
        for stored, path in files.items()
        if not stored.startswith((".", "history/"))
    }


def _results_at(moment: datetime, final: Mapping[str, bytes]) -> dict[str, bytes]:
    """The result tables, with the runs started by then. A row is one line, and starts with its run."""
    runs = csv.DictReader(io.StringIO(final["runs.csv"].decode()))
    later = tuple(
        f"{run['run_id']},".encode() for run in runs if datetime.fromisoformat(run["started_at"]) > moment
    )
    return {
        name: b"".join(line for line in final[name].splitlines(keepends=True) if not line.startswith(later))
        for name in _RESULTS
    }


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
