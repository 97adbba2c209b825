"""The walker on real apps: how many goals are reached, how many sessions finish, and what it raises.

    python -m benchmarks.walk_apps FOLDER [APP...]

It installs the apps of walk_tasks/apps.toml from PyPI and npm into FOLDER, and leaves a study there for each.
"""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from reviewer.sessions.walk.walk_file import read_walk_file

TASKS = Path(__file__).with_name("walk_tasks")
RESET = "cp -R clean/. live"


class App(NamedTuple):
    name: str
    fill: str
    serve: str
    pip: Sequence[str] = ()
    npm: Sequence[str] = ()
    git: Sequence[str] = ()
    start: str = "/"
    held_out: bool = False


def _run(folder: Path, *command: str | Path, check: bool = True) -> str:
    programs = [folder / "env" / "bin", folder / "env" / "node_modules" / ".bin", os.environ["PATH"]]
    variables = {"PATH": os.pathsep.join(map(str, programs)), "TASKS": str(TASKS)}
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, check=check, stdout=subprocess.PIPE, text=True
    )
    return done.stdout


def install(app: App, folder: Path) -> None:
    (folder / "live").mkdir(parents=True, exist_ok=True)
    if app.pip and not (folder / "env").exists():
        _run(folder, sys.executable, "-m", "venv", "env")
        _run(folder, "pip", "install", "--quiet", *app.pip)
    if app.npm and not (folder / "env").exists():
        _run(folder, "npm", "install", "--prefix", "env", "--ignore-scripts", *app.npm)
    if app.git and not (folder / "env").exists():
        _run(folder, "git", "clone", "--quiet", "--filter=blob:none", app.git[0], "env")
        _run(folder, "git", "-C", "env", "checkout", "--quiet", app.git[1])
    if not (folder / "clean").exists():
        _run(folder, "sh", "-ec", app.fill)
        shutil.copytree(folder / "live", folder / "clean")
    _run(folder, "sh", "-c", RESET)


def walk_tasks(app: App, folder: Path, sessions: int) -> list[object]:
    """Walk each task, print the certain findings for a reader to check, and return the app's row."""
    goals = TASKS / f"{app.name}.toml"
    shutil.rmtree(folder / "study", ignore_errors=True)
    finished = []
    for goal in read_walk_file(goals).goals:
        flags = ["--goals", str(goals), "--goal", goal, "--run", goal, "--sessions", str(sessions)]
        flags += ["--serve", app.serve, "--reset", RESET, "-C", "study", "--json"]
        report = json.loads(
            _run(folder, sys.executable, "-m", "reviewer", "walk", app.start, *flags, check=False)
        )
        finished.append(report["outcomes"]["done"])
        certain = [finding for finding in report["findings"] if finding["certainty"] == "certain"]
        click.echo(f"{app.name} {goal}: {finished[-1]} of {sessions} {certain or ''}", err=True)
    query = "SELECT count(DISTINCT (run_id, session_id)) AS n FROM evidence WHERE certainty = 'certain'"
    alarmed = json.loads(
        _run(folder, sys.executable, "-m", "reviewer", "sql", "-C", "study", "--json", query)
    )
    return [
        app.name,
        "no" if app.held_out else "yes",
        f"{sum(map(bool, finished))} of {len(finished)}",
        f"{sum(finished)} of {sessions * len(finished)}",
        alarmed["rows"][0]["n"],
    ]


def read_apps() -> dict[str, App]:
    described = tomllib.loads((TASKS / "apps.toml").read_text("utf-8"))
    return {name: App(name, **keys) for name, keys in described.items()}


@click.command()
@click.argument("workdir", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--sessions", default=3, help="The sessions of each task.")
def main(workdir: Path, names: Sequence[str], sessions: int) -> None:
    """Print a Markdown table for the apps named, or for all."""
    apps = read_apps()
    click.echo(
        "| app | tuned on | goals reached | sessions finished | with a certain signal |\n" + "|---" * 5 + "|"
    )
    for app in (apps[name] for name in names or apps):
        install(app, workdir / app.name)
        click.echo(f"| {' | '.join(map(str, walk_tasks(app, workdir / app.name, sessions)))} |")


if __name__ == "__main__":
    main()
