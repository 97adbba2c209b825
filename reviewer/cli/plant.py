"""`reviewer plant`."""

import re
import shlex
import sys
from pathlib import Path
from typing import Any

import click

from reviewer.cli.harness import detector_options, halting
from reviewer.cli.options import example, json_option, shown_job
from reviewer.cli.output import print_json, say, warn
from reviewer.cli.walk import walk_command
from reviewer.common.errors import ReviewerError
from reviewer.common.text import printable

_WALK_FLAGS = (
    "--want --until-text --until-page --until-selector --fact --fact-env --sessions --avoid --viewport"
)


def _options_of_walk(flags: str) -> list[click.Parameter]:
    return [option for option in walk_command.params if option.opts[0] in flags.split()]


def _shard(given: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", given.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("it takes K/N, from 1/N to N/N, such as 2/4.")
    return int(match[1]), int(match[2])


def _rate(given: str) -> float:
    match = re.fullmatch(r"([0-9]*\.?[0-9]+) ?(%?)", given.strip())
    if not match or (rate := float(match[1]) / (100 if match[2] else 1)) > 1:
        raise click.BadParameter("it takes a share from 0 to 1, such as 0.8, or a percentage, such as 80%.")
    return rate


def _variable_name(given: str) -> str:
    if not re.fullmatch(r"\w+", given):
        raise click.BadParameter("it takes a variable's name alone, such as BASE_URL.")
    return given


def _list_operators(context: click.Context, option: click.Parameter, is_given: bool) -> None:
    if is_given:
        from reviewer.cli.plant_text import print_operators

        print_operators()
        context.exit()


@click.command(
    "plant",
    epilog=example(
        "reviewer plant http://localhost:3000 -C study -- npx playwright test",
        "reviewer plant http://localhost:8000 -C study --url-env APP_URL --reset ./reset.sh -- pytest e2e",
        'reviewer plant http://localhost:3000 -C study --want "Buy some tea" --until-text "Thank you"',
    ),
)
@click.argument("url")
@click.argument("command", metavar="[-- COMMAND...]", nargs=-1)
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The study's folder. By default, this one if it is a study, or else ./study.",
)
@click.option(
    "--max-defects",
    default=30,
    metavar="N",
    type=click.IntRange(1, 10_000),
    help="How many to choose. By default, 30.",
)
@click.option(
    "--operator",
    "operators",
    multiple=True,
    metavar="NAME",
    help="Plant only this kind of defect. Repeatable.",
)
@click.option(
    "--list-operators",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_operators,
    help="Show each kind of defect with an example, and exit.",
)
@click.option("--seed", default=1, metavar="N", type=int, help="Which places are chosen. By default, 1.")
@click.option(
    "--population", metavar="NAME", help="The detector's name. A new one is shown the same defects."
)
@click.option(
    "--url-env",
    "url_variables",
    multiple=True,
    metavar="NAME",
    type=_variable_name,
    help="Put the app's address in this variable too. Repeatable.",
)
@click.option(
    "--serve", metavar="COMMAND", help="A shell command that starts the app. $PORT is the URL's port."
)
@click.option(
    "--reset",
    metavar="COMMAND",
    help="A shell command that restores the app before each start of the detector.",
)
@click.option(
    "--allow-host",
    "other_hosts",
    multiple=True,
    metavar="HOST[:PORT]",
    help="Forward to this host too. Repeatable.",
)
@click.option(
    "--jobs",
    default=1,
    metavar="N",
    type=click.IntRange(1, 64),
    help="How many arms run side by side. By default, 1.",
)
@click.option(
    "--whole-suite",
    is_flag=True,
    help="Run every test for every defect, and not only those that met its place.",
)
@click.option(
    "--freeze-only", is_flag=True, help="Stop once the controls have run and the defects are frozen."
)
@click.option(
    "--shard", metavar="K/N", type=_shard, help="Run only the Kth of N parts of a frozen study's arms."
)
@click.option(
    "--min-noticed",
    metavar="RATE",
    type=_rate,
    help="Exit with 1 if a lower share is noticed, such as 0.8.",
)
@detector_options
@json_option
def plant_command(folder: Path | None, min_noticed: float | None, as_json: bool, **given: Any) -> None:
    """Plant defects in a running app, and see which a detector notices.

    COMMAND runs in this folder, through a proxy whose address is in $REVIEWER_URL, and is never told which
    defect is planted. Its result is a test report or anything else that `reviewer run` reads, in
    $REVIEWER_OUTPUT, or else its exit status. With no COMMAND, the personas are the detector, and
    take --want and the options after it.

    It first runs twice with nothing planted. The defects are then chosen among what it met, and frozen.
    The same command resumes.
    """
    from msgspec import to_builtins

    from reviewer.cli.plant_text import print_summary
    from reviewer.harness.plant.request import PlantRequest
    from reviewer.harness.plant.steps import plant
    from reviewer.harness.plant.summary import summary_of
    from reviewer.importing.output import OutputOptions
    from reviewer.study.folder import table_files
    from reviewer.workspace import Workspace

    folder = folder or Path("." if table_files(Path())["defects"] else "study")
    reading = OutputOptions(**{name: given.pop(name) for name in OutputOptions._fields if name in given})
    request = PlantRequest(folder=folder, output=reading, walk_flags=_walk_flags(given), **given)
    with halting(as_json), shown_job() as job:
        population = plant(request, job, warn, _print_progress)
    summary = summary_of(Workspace(folder), population)
    rate = summary.figures.rate
    is_short = min_noticed is not None and not request.freeze_only and (rate or 0) < min_noticed - 1e-9
    if as_json:
        result = {"ok": not is_short, "halt": None, "tally": summary.tally}
        defects = [defect._asdict() for defect in summary.defects]
        print_json(result | {"defects": defects, "untouched": to_builtins(summary.untouched)})
    elif request.freeze_only:
        say(f"Froze {len(summary.defects)} defects in {folder}. Leave --freeze-only out to run them.")
    else:
        print_summary(summary)
        say(f"Look at each defect with: {shlex.join(['reviewer', 'open', str(folder)])}")
    if is_short:
        click.echo(
            f"The share noticed, {rate or 0:.1%}, is below --min-noticed, {min_noticed:.1%}.", err=True
        )
        sys.exit(1)


plant_command.params += _options_of_walk(f"--i-may-test-this-host {_WALK_FLAGS}")


def _walk_flags(given: dict[str, Any]) -> tuple[str, ...]:
    """Take the personas' options out of those given, and spell them for `reviewer walk`."""
    flags = []
    for option in _options_of_walk(_WALK_FLAGS):
        value = given.pop(str(option.name))
        for one in value if isinstance(value, tuple) else filter(None, [value]):
            flags += [option.opts[0], str(one)]
    if flags and given["command"]:
        raise ReviewerError(
            f"{flags[0]} is for the personas, but the detector is your command. Leave one out."
        )
    for host in given["other_hosts"]:
        flags += ["--allow-host", host]
    return (*flags, *["--i-may-test-this-host"] * given["has_permission"])


def _print_progress(line: str) -> None:
    # The progress bar stands in for sys.stderr, and prints such a line above itself.
    print(printable(line), file=sys.stderr, flush=True)
