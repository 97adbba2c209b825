"""The walker on real apps: how many sessions finish, how many raise a false alarm, and what it catches.

    python -m benchmarks.walk_apps FOLDER [APP...]

It installs Django from PyPI and TodoMVC from npm into FOLDER, and leaves a study there for each app.
Each defect is planted by a script that the app's server adds to its pages.
"""

import csv
import json
import shlex
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from reviewer.api import Study
from reviewer.sessions.walk.walk_file import WALK_FILE
from reviewer.study.create import create_study

DJANGO, TODOMVC = "django==5.2.*", "todomvc@0.1.1"
SERVER = Path(__file__).with_name("walk_server.py")
GUIDE = Path(__file__).parent.parent / "sample_data" / "walked" / "site"
TODO_BUILDS = ("vanillajs", "react", "vue", "backbone", "angularjs", "emberjs")
_ELEMENT_SIGNALS = "('rage_click', 'dead_click', 'dead_input', 'error_click')"

GUIDE_GOAL = """
[goals.task]
steps = [
  { want = "Show only food places", until = { page = "/places", text = "Showing food" } },
  { want = "Open the Night Market", until = { page = "/places/night-market" } },
  { want = "Save this place", facts = { note = "Go early" }, until = { text = "Added to your trip" } },
  { want = "See my saved places", until = { page = "/saved", text = "Places kept: 1" } },
]
"""
_TODO_GOAL = """
[goals.task]
steps = [
  { want = "Add a todo", facts = { todo = "Buy milk" }, until = { text = "Buy milk" } },
  { want = "Add another todo", facts = { todo = "Walk the dog" }, until = { text = "Walk the dog" } },
  { want = "Mark Buy milk as done", until = { text = "1 item left" } },
  { want = "Clear completed", until = { page = "/", selector = "#todo-list > li:only-of-type" } },
  { want = "Show the active todos", until = { page = "*active" } },
]
"""
_DJANGO_GOAL = """
[goals.task]
start = "/admin/"
[[goals.task.steps]]
want = "Log in"
facts = { username = "admin", password = "made-up-pass-1" }
until = { text = "Site administration" }
[[goals.task.steps]]
want = "Add a group"
facts = { name = "Editors" }
until = { text = "was added successfully" }
[[goals.task.steps]]
want = "Add a user"
facts = { username = "newcomer", password = "made-up-pass-2" }
until = { text = "newcomer” was added successfully" }
[[goals.task.steps]]
want = "Log out"
until = { text = "Logged out" }
"""


class Place(NamedTuple):
    """Where a defect is planted: a page, and a selector as a user would write it."""

    page: str
    element: str


class App(NamedTuple):
    """`places` are those of the dead button, the dead field and the throwing handler."""

    kind: str
    folder: Path
    goal: str
    places: tuple[Place, Place, Place]
    python: Path = Path(sys.executable)


def _guide(_: Path) -> App:
    places = (
        Place("/places", '[data-testid="chip-food"]'),
        Place("/places/night-market", "#note"),
        Place("/places/night-market", "#save"),
    )
    return App("guide", GUIDE, GUIDE_GOAL, places)


def todo_app(workdir: Path, build: str) -> App:
    if not (workdir / "package").is_dir():
        packed = _run("npm", "pack", "--silent", TODOMVC, folder=workdir).strip()
        with tarfile.open(workdir / packed) as archive:
            archive.extractall(workdir, filter="data")
    places = (Place("/", "#clear-completed"), Place("/", "#new-todo"), Place("/", ".toggle"))
    return App("files", workdir / "package" / "examples" / build, _TODO_GOAL, places)


def _django(workdir: Path) -> App:
    python = workdir / "django" / "bin" / "python"
    if not python.exists():
        _run(sys.executable, "-m", "venv", workdir / "django")
        _run(python, "-m", "pip", "install", "--quiet", DJANGO)
    places = (
        Place("/admin/auth/group/add", 'input[name="_save"]'),
        Place("/admin/auth/group/add", "#id_name"),
        Place("/admin/auth/user/add", 'input[name="_save"]'),
    )
    return App("django", workdir / "django", _DJANGO_GOAL, places, python)


def _run(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def _walk(app: App, study: Path, run_id: str, fault: dict[str, str], *flags: str) -> dict[str, Any]:
    serve = shlex.join(map(str, (app.python, "-P", SERVER, app.kind, app.folder, json.dumps(fault))))
    if app.kind == "django":
        flags += (
            "--reset",
            shlex.join(["cp", str(app.folder / "clean.sqlite"), str(app.folder / "live.sqlite")]),
        )
    walk = (
        sys.executable,
        "-m",
        "reviewer",
        "walk",
        "-C",
        study,
        "--run",
        run_id,
        "--serve",
        serve,
        "--json",
    )
    report: dict[str, Any] = json.loads(_run(*walk, *flags))
    return report


def _figures(app: App, study: Path, sessions: int, seed: int, plant: bool) -> list[str]:
    shutil.rmtree(study, ignore_errors=True)
    create_study(study)
    (study / WALK_FILE).write_text(app.goal, encoding="utf-8")
    kinds = {"dead_button": "dead_click", "dead_field": "dead_input", "throwing_handler": "error_click"}
    defects = {kind: place for kind, place in zip(kinds, app.places, strict=True) if plant}
    with (study / "defects.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(kind, *place, kinds[kind]) for kind, place in defects.items()]
        csv.writer(file).writerows([("defect_id", "page", "element", "expects"), *rows])
    clean = _walk(app, study, "clean", {}, "--sessions", str(sessions), "--seed", str(seed))
    for kind, place in defects.items():
        _walk(app, study, kind, {"kind": kind, **place._asdict()}, "--defect", kind, "--seed", str(seed))
    scored = Study(study)
    alarmed = scored.sql(
        "SELECT count(DISTINCT session_id) FROM evidence JOIN findings USING (run_id, finding_id) "
        f"WHERE run_id = 'clean' AND type IN {_ELEMENT_SIGNALS} AND findings.certainty = 'certain'"
    ).item()
    verdicts = scored.sql("SELECT defect_id, verdict, basis, support FROM verdicts").rows()
    caught = {
        kind: f"{basis} hit, {support}" if basis else verdict for kind, verdict, basis, support in verdicts
    }
    return [
        f"{clean['outcomes']['done']} of {sessions}",
        str(alarmed),
        *(caught.get(kind, "–") for kind in kinds),
    ]


@click.command()
@click.argument("workdir", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--sessions", default=24, help="The sessions of each clean build. Each defect gets 12.")
@click.option("--seed", default=1, help="The population's seed.")
@click.option("--plant/--no-plant", default=True, help="Whether to plant the defects too.")
def main(workdir: Path, names: Sequence[str], sessions: int, seed: int, plant: bool) -> None:
    """Print a Markdown table for the apps named: guide, django, or any of TodoMVC's builds."""
    workdir.mkdir(parents=True, exist_ok=True)
    click.echo(
        "| app | finished | false alarms | dead button | dead field | throwing handler |\n" + "|---" * 6 + "|"
    )
    for name in names or ("guide", "django", *TODO_BUILDS):
        maker = {"guide": _guide, "django": _django}.get(name)
        app = maker(workdir) if maker else todo_app(workdir, name)
        click.echo(
            f"| {' | '.join([name, *_figures(app, workdir / f'study-{name}', sessions, seed, plant)])} |"
        )


if __name__ == "__main__":
    main()
