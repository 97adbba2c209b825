"""`reviewer walk`."""

import os
import shlex
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reviewer.cli.options import example, json_option, shown_job
from reviewer.cli.output import print_json, print_table, say, warn
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise, quoted

if TYPE_CHECKING:
    from reviewer.sessions.walk.request import Request
    from reviewer.sessions.walk.running import Summary

_FILE = click.Path(dir_okay=False, path_type=Path)
_ENDINGS = {"done": "done", "gave_up": "gave up", "limit": "ran out of steps", "broken": "broken"}
_COLUMNS = ("type", "page", "element", "affected", "certainty")
_MOST_FINDINGS = 15


@click.command(
    "walk",
    epilog=example(
        "reviewer walk http://localhost:8000",
        'reviewer walk http://localhost:8000 --want "See my saved places" --until-text "Places kept"',
        "reviewer walk http://localhost:8000 --goals walk.toml --goal saved -C my-study --run clean",
        "reviewer run --target ../site -- reviewer walk --serve 'python app.py --port $PORT'",
    ),
)
@click.argument("url", required=False)
@click.option(
    "--want", metavar="TEXT", help="What the personas want, as a goal of one step. It needs no file."
)
@click.option("--until-text", metavar="TEXT", help="With --want: they are done once this text shows.")
@click.option("--until-page", metavar="PATH", help="With --want: they are done on this page.")
@click.option("--until-selector", metavar="CSS", help="With --want: they are done once this element shows.")
@click.option(
    "--fact",
    "facts",
    metavar="NAME=VALUE",
    multiple=True,
    help="With --want, or with no goal: what to type. Repeatable.",
)
@click.option(
    "--fact-env",
    "fact_variables",
    metavar="NAME=VARIABLE",
    multiple=True,
    help="A fact from an environment variable. A goal's file reads no other variable. Repeatable.",
)
@click.option(
    "--goals", type=_FILE, metavar="FILE", help="The file of goals. By default, the study's walk.toml."
)
@click.option(
    "--like",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="TRACE",
    help="Add a goal like this Playwright trace to the file of goals. With a URL or --serve, walk it too.",
)
@click.option("--goal", metavar="NAME", help="The goal to walk, which is also the run's pairing.")
@click.option(
    "--sessions",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="How many personas. By default, 12, or 1 with no goal.",
)
@click.option(
    "--seed", type=int, metavar="N", help="Which people they are. By default, the population's, or 1."
)
@click.option("--population", metavar="NAME", help="A population of walk.toml, or else a label for the run.")
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    default=".",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The study's folder. By default, this one. A study is started if there is none.",
)
@click.option(
    "--run", "run_id", metavar="ID", help="The run's id. By default, the first free one of walk-1, walk-2…"
)
@click.option("--defect", metavar="ID", help="The defect that you planted. It only labels the run.")
@click.option("--replicate", metavar="NAME", help="Names a rerun: the same personas, with other draws.")
@click.option("--replace", is_flag=True, help="Replace a run of this id that differs, and keep its rulings.")
@click.option(
    "--serve", metavar="COMMAND", help="A shell command that starts the app on the free port in $PORT."
)
@click.option(
    "--reset",
    metavar="COMMAND",
    help="A shell command that restores the app before each session. They take turns.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    default=4,
    metavar="N",
    help="How many sessions at once. By default, 4.",
)
@click.option(
    "--max-steps",
    type=click.IntRange(1, 1000),
    metavar="N",
    help="The most moves in a session. By default, the goal's, or 200 with no goal.",
)
@click.option("--viewport", metavar="WxH", help="The window's size. By default, 1280x800.")
@click.option(
    "--avoid", metavar="LABEL", multiple=True, help="A label or CSS selector never to press. Repeatable."
)
@click.option(
    "--allow-host",
    "other_hosts",
    metavar="HOST[:PORT]",
    multiple=True,
    help="Let the browser reach this host too, or only this port of it. Repeatable.",
)
@click.option(
    "--i-may-test-this-host",
    "has_permission",
    is_flag=True,
    help="Say that you may test hosts that aren't loopback.",
)
@click.option(
    "--browser",
    metavar="PROGRAM",
    envvar="REVIEWER_BROWSER",
    help="The Chromium to use. By default, $REVIEWER_BROWSER, or one on the PATH.",
)
@click.option("--model", metavar="NAME", help="Let this model choose the moves. Its key is $OPENAI_API_KEY.")
@click.option(
    "--model-url", metavar="URL", help="The model's OpenAI-compatible endpoint. There is no default."
)
@click.option(
    "--model-price",
    type=(click.FloatRange(0, 10**6), click.FloatRange(0, 10**6)),
    metavar="IN OUT",
    help="The price of a million tokens in, and of a million out, for the run's cost.",
)
@json_option
def walk_command(like: Path | None, **given: Any) -> None:
    """Send personas through a web app, and record their struggles.

    They use a real browser, and need no API key. The same seed gives the same events. With no goal, one
    explores: it tries each control once, except those that delete, pay or log out. Under `reviewer run`
    the goal, the population, the replicate and the number of sessions come from the plan.
    """
    _require_extra()
    from reviewer.sessions.walk.request import Request
    from reviewer.sessions.walk.running import run_walk

    request = Request(**given)
    if like:
        request = _add_goal_like(like, request)
        if not (request.url or request.serve):
            return
    try:
        with shown_job() as job:
            summary = run_walk(request, job)
    except KeyboardInterrupt:
        click.echo("reviewer: interrupted.", err=True)
        raise SystemExit(130) from None
    for note in summary.notes:
        warn(note)
    if request.as_json:
        _print_json(summary)
    else:
        _print_text(summary, request.folder)
    if summary.run.get("status") == "failed":
        raise SystemExit(1)


def _add_goal_like(trace: Path, request: "Request") -> "Request":
    """Write the goal, and return the request that walks it."""
    from reviewer.common.files import safe_path
    from reviewer.sessions.walk.like import add_goal_like
    from reviewer.sessions.walk.walk_file import WALK_FILE

    if request.want:
        raise ReviewerError("--like and --want each give a goal. Leave one of them out.")
    path = request.goals or safe_path(request.folder, WALK_FILE)
    liked = add_goal_like(trace, path, request.goal)
    consent = [f"{fact}={variable}" for variable, fact in liked.variables.items()]
    flags = shlex.join(["--goal", liked.name, *(word for pair in consent for word in ("--fact-env", pair))])
    setting = f"set {' and '.join(liked.variables)}, and " if consent else ""
    message = f"The goal {quoted(liked.name)} is in {path}. To walk it, {setting}give {flags}."
    if request.url or request.serve:
        warn(message)
    elif request.as_json:
        print_json({"goal": liked.name, "file": str(path), "variables": list(liked.variables)})
    else:
        say(message)
    # This once, the secrets come straight from the trace.
    given = {pair.partition("=")[0] for pair in request.fact_variables}
    consent = [pair for pair in consent if pair.partition("=")[0] not in given]
    environment = {
        **os.environ,
        **{name: value for name, value in liked.values.items() if liked.variables[name] not in given},
    }
    return request._replace(
        goal=liked.name, fact_variables=[*request.fact_variables, *consent], environment=environment
    )


def _require_extra() -> None:
    missing = [name for name in ("playwright", "snowballstemmer") if find_spec(name) is None]
    if missing:
        raise ReviewerError(
            f"`reviewer walk` needs {' and '.join(missing)}. Run `pip install {' '.join(missing)}` in the "
            "environment that reviewer is in, or `pip install '.[walk]'` in its source folder.",
            "It also needs Chromium: on Debian, `apt install chromium-headless-shell`.",
        )


def _print_json(summary: "Summary") -> None:
    print_json(
        {
            "run_id": summary.run_id,
            "status": summary.run.get("status", "ok"),
            "sessions": len(summary.outcomes),
            "outcomes": {outcome: summary.outcomes.count(outcome) for outcome in _ENDINGS},
            "findings": [{column: finding[column] for column in _COLUMNS} for finding in summary.findings],
            "stuck": summary.stuck,
            "mistakes": [mistake._asdict() for mistake in summary.mistakes],
            **{key: summary.run.get(key) for key in ("cost", "tokens_in", "tokens_out")},
        }
    )


def _print_text(summary: "Summary", folder: Path) -> None:
    counts = Counter(summary.outcomes)
    ended = ", ".join(f"{counts[outcome]} {words}" for outcome, words in _ENDINGS.items() if counts[outcome])
    findings, run = summary.findings, summary.run
    done = f"walked: {ended}"
    if summary.explored and not counts["broken"]:
        pages, controls = summary.explored
        done = f"explored {pluralise(pages, 'page')} and tried {pluralise(controls, 'control')}"
    say(f"{pluralise(counts.total(), 'persona')} {done}. {pluralise(len(findings), 'finding')}.")
    if findings:
        say()
        rows = ([finding[column] for column in _COLUMNS] for finding in findings[:_MOST_FINDINGS])
        print_table(("signal", "page", "element", "sessions", "certainty"), rows)
    for line in summary.stuck:
        say(line)
    if summary.mistakes:
        say("On their way, those who finished also pressed these by mistake, and changed something:")
        print_table(("page", "element", "sessions"), summary.mistakes[:_MOST_FINDINGS])
    if run.get("model"):
        cost = "" if run["cost"] is None else f", at a cost of {run['cost']:.4g}"
        say(f"The model read {run['tokens_in']:,} tokens and wrote {run['tokens_out']:,}{cost}.")
    if summary.run_id is None:
        return
    if run.get("status") == "failed":
        say(f"The run {quoted(summary.run_id)} is saved as failed, so it counts as no miss.")
        return
    here = Path.cwd().resolve()
    place = folder.relative_to(here) if folder.is_relative_to(here) else folder
    opening = "reviewer" if folder == here else f"reviewer {shlex.quote(os.fspath(place))}"
    say(f"Saved as the run {quoted(summary.run_id)}. To go through it: {opening}")
