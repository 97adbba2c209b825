"""Lists what a program can rely on: commands, flags, JSON keys, SQL views and Python names.

Each part is one line of text, so a release's surface is a file that the next one must contain.
To pin a release, run this in its checkout:

    python -m tests.project.surface > tests/data/surface/COMMIT.txt
"""

import inspect
import json
import tempfile
from pathlib import Path

import click

import reviewer as package
from reviewer.cli.main import cli
from tests.intake.reports import axe
from tests.support import copy_study, reviewer, reviewer_json

VIEWS = (
    "verdicts findings sites runs defects sessions events evidence session_counts encounters "
    "survival stability calls rulings"
)
FRAMES = "verdicts findings sessions survival stability rates rulings"


def commands_and_flags():
    context = click.Context(cli)
    for name in cli.list_commands(context):
        yield f"command {name}"
        for parameter in cli.get_command(context, name).params:
            if isinstance(parameter, click.Option):
                for flag in parameter.opts:
                    yield f"flag {name} {flag}"
                    for choice in getattr(parameter.type, "choices", ()):
                        yield f"flag {name} {flag} {choice}"


def python_names():
    for name in package.__all__:
        yield f"python {name}"
    for owner in (package.Study, package.trace):
        for name, member in inspect.getmembers(owner):
            if name.startswith("_") and name != "__init__":
                continue
            yield f"python {owner.__name__}.{name}"
            if callable(member):
                yield from _parameters(f"{owner.__name__}.{name}", member)


def _parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
        yield f"python {name}({parameter.name}) at {place}"


def views_and_frames(workdir):
    study = package.Study(copy_study("format-1", workdir / "views"))
    for view in VIEWS.split():
        for column in study.sql(f"FROM {view}").columns:
            yield f"view {view}.{column}"
    for frame in FRAMES.split():
        for column in getattr(study, frame)().columns:
            yield f"frame {frame}.{column}"


def json_keys(workdir):
    for name, printed in _answers(workdir):
        for path in _paths(printed):
            yield f"json {name} {path}"


def _paths(value, prefix=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{prefix}.{key}"
            yield from _paths(inner, f"{prefix}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{prefix}[]")


def _answers(workdir):
    """Uses each command that prints JSON on a sample, and yields its name and what it printed."""
    sample = workdir / "sample"
    reviewer("demo", "--to", sample)

    def ask(name, *arguments, folder=sample):
        return name, reviewer_json(name, *arguments, "-C", folder)

    for name in ("score", "stats", "verify", "audit", "resolve", "report"):
        yield ask(name)
    yield ask("sql", "SELECT 1 AS one")
    yield ask("diff", "HEAD~8")
    finding = "finding:{run_id}/{finding_id}".format(**ask("score")[1]["findings"][0])
    yield ask("rule", finding, "--as", "confirmed", "--author", "First")
    _, second = ask("rule", finding, "--as", "false_alarm", "--author", "Second")
    yield ask("agreement")
    yield ask("withdraw", second["id"])
    yield ask("deviation", "--planned", "a", "--did", "b", "--why", "c", "--seen", "data")
    _, decision = ask("decision", "--question", "a", "--answer", "b")
    yield "decision", decision
    yield ask("outcome", decision["id"], "c")
    yield ask("unblind")
    yield ask("rulings")

    log = sample / "made-up.csv"
    rows = [f"2026-01-01T10:{n:02}:00Z,{1 + n % 3 + n // 10 % 2},{n // 10 % 2}" for n in range(60)]
    log.write_text("\n".join(["time,seconds,state", *rows]))
    columns = ("--value", "seconds", "--time", "time", "--state", "state")
    yield ask("attribute", log, *columns)
    change = ("--what", "a", "--why", "b", "--revert", "c", "--resolve-by", "2999-01-01")
    yield ask("change", *change, "--log", log, *columns, "--measure", "median_ratio", "--at-most", "1")

    scans = workdir / "scans"
    yield "init", reviewer_json("init", scans)
    report = workdir / "axe.json"
    report.write_text(json.dumps(axe(("image-alt", "img"))))
    yield ask("import", report, "--run", "control", folder=scans)


def surface(workdir):
    parts = (commands_and_flags(), python_names(), views_and_frames(workdir), json_keys(workdir))
    return sorted({line for part in parts for line in part})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print("\n".join(surface(Path(name))))
