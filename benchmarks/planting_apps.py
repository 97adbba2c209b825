"""`reviewer plant` on real apps: how many defects are live, and what a suite notices without its assertions.

    python -m benchmarks.planting_apps FOLDER [APP...]

It installs the apps of plant_suites/apps.toml from PyPI and npm into FOLDER, and leaves their studies there.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

SUITES = Path(__file__).with_name("plant_suites")
_ASSERTION = re.compile(r"^ +(?:assert |(?:await )?expect\().*\n", re.MULTILINE)


class App(NamedTuple):
    install: str
    fill: str
    suite: str
    command: str
    flags: list[str]


def _run(folder: Path, *command: str) -> str:
    variables = {
        "PATH": os.pathsep.join([str(folder / "env" / "bin"), os.environ["PATH"]]),
        "SUITES": str(SUITES),
        "BROWSER_PATH": shutil.which("chromium-headless-shell") or "",
        "SE_AVOID_STATS": "true",
        "NO_UPDATE_NOTIFIER": "1",
    }
    return subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True)


def _install(app: App, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "env").exists():
        _run(folder, "sh", "-ec", app.install)
    if not (folder / "clean.db").exists():
        _run(folder, "sh", "-ec", app.fill)
        shutil.copyfile(folder / "live.db", folder / "clean.db")


def _tally(app: App, folder: Path, population: str, suite: str, defects: int) -> Any:
    (folder / app.suite).write_text(suite, encoding="utf-8")
    flags = [*app.flags, "-C", "study", "--population", population, "--max-defects", str(defects), "--json"]
    printed = _run(folder, sys.executable, "-m", "reviewer", "plant", *flags, "--", *shlex.split(app.command))
    return json.loads(printed)["tally"]


@click.command()
@click.argument("workdir", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--defects", default=20, help="How many to plant in each app.")
def main(workdir: Path, names: Sequence[str], defects: int) -> None:
    """Print a Markdown table for the apps named, or for all."""
    apps = tomllib.loads((SUITES / "apps.toml").read_text("utf-8"))
    click.echo("| app | proven live | noticed | noticed without assertions |\n|---|---|---|---|")
    for name in names or apps:
        app, folder = App(**apps[name]), workdir / name
        _install(app, folder)
        suite = (SUITES / app.suite).read_text("utf-8")
        whole = _tally(app, folder, "whole", suite, defects)
        cells = [
            name,
            f"{whole['planted']} of {whole['planted'] + whole['untried']}",
            f"{whole['noticed']:g}",
        ]
        if _ASSERTION.search(suite):
            weak = _tally(app, folder, "no-assertions", _ASSERTION.sub("", suite), defects)
            cells.append(f"{weak['noticed']:g} of {weak['planted']}")
        click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
