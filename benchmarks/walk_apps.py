"""The walker on real apps: how many goals are reached, how many sessions finish, and what it raises.

    python -m benchmarks.walk_apps FOLDER [APP...]

It installs the apps of walk_tasks/ into FOLDER, and leaves a study there for each. With no APP, it takes
those of walk_tasks/held_out/.
"""

import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

import click

from reviewer.cli.walk import walk_command
from reviewer.common.processes import free_port, serving
from reviewer.sessions.walk.walk_file import read_walk_file
from reviewer.workspace import Workspace

TASKS = Path(__file__).with_name("walk_tasks")
HELD_OUT = TASKS / "held_out"
_ALARMED = """
    SELECT DISTINCT run_id, session_id FROM raw_evidence JOIN raw_findings USING (run_id, finding_id)
    WHERE raw_evidence.certainty = 'certain'
"""


class App(NamedTuple):
    """An entry of apps.toml."""

    name: str
    tasks: Path
    fill: str
    serve: str
    pip: Sequence[str] = ()
    npm: Sequence[str] = ()
    git: Sequence[str] = ()
    # Files are copied over, and not replaced, because a server may hold its database open.
    reset: str = "cp -R clean/. live"
    start: str = "/"
    planted_goal: str = ""
    planted_viewport: str = "1280x800"

    @property
    def is_held_out(self) -> bool:
        return self.tasks == HELD_OUT

    @property
    def goals(self) -> Path:
        return self.tasks / f"{self.name}.toml"


def read_apps() -> dict[str, App]:
    return {
        name: App(name, tasks, **keys)
        for tasks in (TASKS, HELD_OUT)
        for name, keys in tomllib.loads((tasks / "apps.toml").read_text("utf-8")).items()
    }


def _in_its_environment(app: App, folder: Path, script: str) -> str:
    programs = f"{folder}/env/bin{os.pathsep}{folder}/env/node_modules/.bin{os.pathsep}"
    variables = f"PATH={shlex.quote(programs)}$PATH TASKS={shlex.quote(str(app.tasks))}"
    return f"set -e; cd {shlex.quote(str(folder))}; export {variables}; exec >>app.log 2>&1\n{script}"


def install(app: App, folder: Path) -> None:
    """Do what is still to be done of installing an app and filling it with data."""
    (folder / "live").mkdir(parents=True, exist_ok=True)
    steps = []
    if not (folder / "env").exists():
        if app.pip:
            steps += [shlex.join([sys.executable, "-m", "venv", "env"]), f"pip install {shlex.join(app.pip)}"]
        if app.npm:
            steps.append(f"npm install --prefix env --ignore-scripts {shlex.join(app.npm)}")
        if app.git:
            steps += [f"git clone --filter=blob:none {app.git[0]} env", f"git -C env checkout {app.git[1]}"]
    if not (folder / "clean").exists():
        steps += [app.fill, "cp -R live clean"]
    for step in (*steps, app.reset):
        subprocess.run(["sh", "-c", _in_its_environment(app, folder, step)], check=True)


@contextmanager
def running(app: App, folder: Path) -> Iterator[str]:
    """Serve an app, and give its address. Meanwhile its folder is the current one."""
    install(app, folder)
    port = free_port()
    with serving(_in_its_environment(app, folder, app.serve), "localhost", port), chdir(folder):
        yield f"http://localhost:{port}{app.start}"


def walk_tasks(app: App, url: str, sessions: int) -> list[object]:
    """Walk each task, print the certain findings for a reader to check, and return the app's row."""
    shutil.rmtree("study", ignore_errors=True)
    finished = []
    for goal in read_walk_file(app.goals).goals:
        flags = ["--goals", str(app.goals), "--goal", goal, "--run", goal, "--sessions", str(sessions)]
        # It exits if every session broke, and those count as unfinished.
        with redirect_stdout(io.StringIO()) as output, suppress(SystemExit):
            walk_command.main([url, *flags, "--reset", app.reset, "-C", "study", "--json"])
        report = json.loads(output.getvalue())
        finished.append(report["outcomes"]["done"])
        certain = [finding for finding in report["findings"] if finding["certainty"] == "certain"]
        click.echo(f"{app.name} {goal}: {finished[-1]} of {sessions} {certain or ''}", err=True)
    return [
        app.name,
        f"{sum(map(bool, finished))} of {len(finished)}",
        f"{sum(finished)} of {sessions * len(finished)}",
        len(Workspace(Path("study").resolve()).store.cursor.sql(_ALARMED).fetchall()),
    ]


@click.command()
@click.argument("workdir", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--sessions", default=3, help="The sessions of each task.")
def main(workdir: Path, names: Sequence[str], sessions: int) -> None:
    """Print a Markdown table for the apps named, or for all that are held out."""
    apps = read_apps()
    click.echo("| app | goals reached | sessions finished | with a certain signal |")
    click.echo("|---" * 4 + "|")
    for app in [apps[name] for name in names] or [app for app in apps.values() if app.is_held_out]:
        with running(app, workdir / app.name) as url:
            click.echo(f"| {' | '.join(map(str, walk_tasks(app, url, sessions)))} |")


if __name__ == "__main__":
    main()
