"""What the personas locate when `reviewer plant` breaks real apps, for each operator that a signal covers.

    python -m benchmarks.walk_planted FOLDER [APP...]

It takes the apps of walk_tasks/ that have a `planted_goal`, and leaves a study for each in FOLDER.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import tomlkit

from benchmarks.walk_apps import App, read_apps, running

COVERED = (
    "dead_control",
    "covered_control",
    "dead_input",
    "broken_image",
    "failed_request",
    "slow_request",
    "script_error",
    "offscreen_on_phone",
)


def plant(app: App, url: str, most: int) -> list[dict[str, Any]]:
    """Send one persona after the app's goal for each defect, and return the defects."""
    goal = tomlkit.parse(app.goals.read_text("utf-8")).unwrap()["goals"][app.planted_goal]
    Path("planted").mkdir(exist_ok=True)
    Path("planted/walk.toml").write_text(tomlkit.dumps({"goals": {app.planted_goal: goal}}), "utf-8")
    command = [sys.executable, "-m", "reviewer", "plant", url, "-C", "planted", "--json", "--sessions", "1"]
    command += ["--reset", app.reset, "--max-defects", str(most), "--viewport", app.planted_viewport]
    command += [f"--operator={name}" for name in COVERED]
    defects: list[dict[str, Any]] = json.loads(subprocess.check_output(command))["defects"]
    return defects


@click.command()
@click.argument("workdir", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--max-defects", default=12, help="The defects of each app.")
def main(workdir: Path, names: Sequence[str], max_defects: int) -> None:
    """Print a Markdown table for the apps named, or for all. What was not located goes to standard error."""
    apps = read_apps()
    exposed, located = Counter[str](), Counter[str]()
    for name in names or [name for name, app in apps.items() if app.planted_goal]:
        with running(apps[name], workdir / name) as url:
            for defect in plant(apps[name], url, max_defects):
                exposed[defect["operator"]] += bool(defect["exposed"])
                located[defect["operator"]] += bool(defect["located"])
                if not defect["located"]:
                    click.echo(f"{name}: {defect}", err=True)
    click.echo("| operator | exposed | located |\n|---|---|---|")
    for operator in COVERED:
        click.echo(f"| {operator} | {exposed[operator]} | {located[operator]} |")
    click.echo(f"| all | {exposed.total()} | {located.total()} |")


if __name__ == "__main__":
    main()
