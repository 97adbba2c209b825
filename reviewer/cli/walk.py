"""`reviewer walk`."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reviewer.cli.options import example, json_option, shown_job
from reviewer.common.errors import ReviewerError
from reviewer.common.text import pluralise, quoted

if TYPE_CHECKING:
    from reviewer.personas.crowd import Crowd
    from reviewer.personas.goals import Goal
    from reviewer.personas.model import Model
    from reviewer.personas.record import Recording
    from reviewer.personas.walk_file import WalkFile

_FILE = click.Path(dir_okay=False, path_type=Path)


class _Flags(NamedTuple):
    url: str | None
    goals: Path | None
    goal: str | None
    want: str | None
    until_text: str | None
    until_page: str | None
    until_selector: str | None
    facts: Sequence[str]
    fact_variables: Sequence[str]
    sessions: int | None
    seed: int | None
    population: str | None
    folder: Path
    run_id: str | None
    defect: str | None
    replicate: str | None
    replace: bool
    serve: str | None
    reset: str | None
    jobs: int
    viewport: str | None
    avoid: Sequence[str]
    other_hosts: Sequence[str]
    has_permission: bool
    browser: str | None
    model: str | None
    model_url: str | None
    model_price: tuple[float, float] | None
    as_json: bool


@click.command(
    "walk",
    epilog=example(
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
    "--fact", "facts", metavar="NAME=VALUE", multiple=True, help="With --want: what to type. Repeatable."
)
@click.option(
    "--fact-env",
    "fact_variables",
    metavar="NAME=VARIABLE",
    multiple=True,
    help="With --want: a fact from an environment variable. Repeatable.",
)
@click.option(
    "--goals", type=_FILE, metavar="FILE", help="The file of goals. By default, the study's walk.toml."
)
@click.option("--goal", metavar="NAME", help="The goal to walk, which is also the run's pairing.")
@click.option(
    "--sessions", type=click.IntRange(1, 10_000), metavar="N", help="How many personas. By default, 12."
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
@click.option("--replicate", metavar="NAME", help="A label that tells reruns apart.")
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
@click.option("--viewport", metavar="WxH", help="The window's size. By default, 1280x800.")
@click.option(
    "--avoid", metavar="LABEL", multiple=True, help="A label or CSS selector never to press. Repeatable."
)
@click.option(
    "--allow-host",
    "other_hosts",
    metavar="HOST",
    multiple=True,
    help="Let the browser reach this host too. Repeatable.",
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
def walk_command(**given: Any) -> None:
    """Send personas through a web app, and record their struggles.

    They use a real browser, and need no API key. The same seed gives the same events. Under `reviewer run`
    the goal, the population and the number of sessions come from the plan.
    """
    _require_extra()
    from reviewer.common.version import __version__
    from reviewer.personas.crowd import Outing, walk
    from reviewer.personas.hosts import allowed_hosts
    from reviewer.personas.people import make_personas
    from reviewer.personas.record import failures, record, where_stuck, write_output
    from reviewer.study.settings import read_settings

    output = os.environ.get("REVIEWER_OUTPUT")
    flags = _with_plan(_Flags(**given)) if output else _Flags(**given)
    walk_file = _walk_file(flags)
    pairing, goal = _goal(flags, walk_file)
    population = walk_file.population(flags.population)
    if flags.seed is not None:
        population = population._replace(seed=flags.seed)
    url = _url(flags)
    allowed_hosts(url, flags.other_hosts, flags.has_permission)
    model = _model(flags)
    settings = read_settings(flags.folder)
    run: dict[str, Any] = {"detector_version": f"reviewer walk {__version__}", "seed": population.seed}
    if not output:
        run |= {"defect_id": flags.defect, "population": flags.population, "replicate": flags.replicate}
        run |= {"pairing": pairing}
        _check_run(flags, run)
    started_at = datetime.now(UTC)

    personas = make_personas(population, walk_file.archetypes, flags.sessions or 12)
    hosts = (flags.other_hosts, flags.has_permission)
    outing = Outing(url, goal, personas, flags.jobs, *hosts, flags.serve, flags.reset, flags.browser, model)
    with shown_job() as job:
        job.step("Starting the browser", 0)
        crowd = walk(
            outing, lambda count: job.step(f"{count} of {len(personas)} sessions", count / len(personas))
        )

    recording = record(crowd.sessions, settings)
    run |= _spending(flags, model)
    outcomes = Counter(walked.outcome for walked in crowd.sessions)
    notes = [*failures(crowd.sessions), *_guard_notes(crowd)]
    stuck = where_stuck(crowd.sessions, goal)
    if outcomes["broken"] == len(personas) and not output:
        run |= {"status": "failed", "failure": f"every session broke: {crowd.sessions[0].failure}"}
    if output:
        write_output(Path(output), recording, run, [] if outcomes["done"] else [*stuck, *notes])
        run_id = None
    else:
        run_id = _save(flags, run, started_at, recording)
    _report(flags, run_id, run, outcomes, recording, stuck, notes)
    if run.get("status") == "failed":
        raise SystemExit(1)


def _require_extra() -> None:
    from importlib.util import find_spec

    missing = [name for name in ("playwright", "snowballstemmer") if find_spec(name) is None]
    if missing:
        raise _not_installed(missing)


def _not_installed(packages: Sequence[str]) -> ReviewerError:
    return ReviewerError(
        f"`reviewer walk` needs {' and '.join(packages)}. Run `pip install {' '.join(packages)}` in the "
        "environment that reviewer is in, or `pip install '.[walk]'` in reviewer's source folder.",
        "It also needs Chromium: on Debian, `apt install chromium-headless-shell`.",
    )


def _with_plan(flags: _Flags) -> _Flags:
    """Take from the harness's variables what the command line leaves out."""
    variables = os.environ
    goals, settings = variables.get("REVIEWER_WALK"), variables.get("REVIEWER_SETTINGS")
    sessions = variables.get("REVIEWER_SESSIONS", "")
    return flags._replace(
        goals=flags.goals or (Path(goals) if goals else None),
        goal=flags.goal or variables.get("REVIEWER_PAIRING"),
        population=flags.population or variables.get("REVIEWER_POPULATION"),
        sessions=flags.sessions or (int(sessions) if sessions.isdecimal() else None),
        folder=Path(settings).parent if settings else flags.folder,
    )


def _walk_file(flags: _Flags) -> "WalkFile":
    from reviewer.personas.walk_file import WALK_FILE, WalkFile, read_walk_file

    path = flags.goals or flags.folder / WALK_FILE
    # The harness runs in a work tree of the app, where a study's file of that name is not.
    pinned = os.environ.get("REVIEWER_WALK")
    if pinned and path.name == WALK_FILE and not path.exists():
        path = Path(pinned)
    if flags.goals or path.exists():
        return read_walk_file(path)
    if not flags.want:
        raise ReviewerError(
            "Say what the personas want, with --want TEXT --until-text TEXT, or name a file with --goals."
        )
    return WalkFile()


def _goal(flags: _Flags, walk_file: "WalkFile") -> tuple[str, "Goal"]:
    """Return the run's pairing and its goal, from the file or from --want."""
    from reviewer.common.words import slug
    from reviewer.personas.goals import Fact, Step, Until, parse_viewport

    until = Until(
        *((part or "").strip() for part in (flags.until_page, flags.until_text, flags.until_selector))
    )
    if flags.want:
        if not any(until):
            raise ReviewerError(
                "Say when they are done, with --until-text, --until-page or --until-selector."
            )
        if until.page and not until.page.startswith(("/", "*", "http://", "https://")):
            raise ReviewerError(f"--until-page starts with a slash, as in {quoted('/' + until.page)}.")
        facts = [Fact(*_pair("--fact", "VALUE", fact)) for fact in flags.facts]
        for name, variable in (_pair("--fact-env", "VARIABLE", fact) for fact in flags.fact_variables):
            facts.append(Fact(name, "", variable))
        goal = walk_file.defaults._replace(steps=(Step(flags.want, until, tuple(facts)),))
        goal = goal.with_facts_from(os.environ)
        pairing = flags.goal or slug(_without_facts(flags.want, goal))
    elif any(until) or flags.facts or flags.fact_variables:
        raise ReviewerError("The --until and --fact flags go with --want. A file's goal has its own.")
    else:
        pairing, goal = walk_file.goal(flags.goal)
        goal = goal.with_facts_from(os.environ)
    viewport = parse_viewport(flags.viewport) if flags.viewport else goal.viewport
    return pairing, goal._replace(viewport=viewport, avoid=(*goal.avoid, *filter(str.strip, flags.avoid)))


def _without_facts(text: str, goal: "Goal") -> str:
    from reviewer.personas.privacy import Redactor

    return Redactor(goal.steps[0].facts).text(text)


def _pair(flag: str, what: str, given: str) -> tuple[str, str]:
    name, _, value = given.partition("=")
    if not name.strip() or not value:
        raise ReviewerError(f"{flag} takes NAME={what}, with neither left empty.")
    return name.strip(), value


def _url(flags: _Flags) -> str:
    url = flags.url or ""
    if not flags.serve:
        if not url:
            raise ReviewerError("Give the app's URL, or a command that starts it with --serve.")
        return url if "://" in url else f"http://{url}"
    if not url or url.startswith("/"):
        return f"http://localhost{url}"
    # The port is chosen later, so whatever stands for it is dropped.
    return re.sub(r":(\$\{?PORT\}?|\{port\})", "", url if "://" in url else f"http://{url}")


def _model(flags: _Flags) -> "Model | None":
    from reviewer.personas.hosts import host_of

    if not (flags.model or flags.model_url or flags.model_price):
        return None
    if not flags.model or not flags.model_url:
        raise ReviewerError("A model needs both --model NAME and --model-url URL. Neither has a default.")
    if not host_of(flags.model_url):
        raise ReviewerError(f"--model-url {quoted(flags.model_url)} is not a web address.")
    try:
        from reviewer.personas.model import Model
    except ModuleNotFoundError as error:
        raise _not_installed(["openai"]) from error
    return Model(flags.model, flags.model_url)


def _spending(flags: _Flags, model: "Model | None") -> dict[str, Any]:
    if model is None:
        return {"cost": 0}
    cost = model.reported_cost
    if flags.model_price:
        cost = (model.tokens_in * flags.model_price[0] + model.tokens_out * flags.model_price[1]) / 10**6
    return {"model": flags.model, "tokens_in": model.tokens_in, "tokens_out": model.tokens_out, "cost": cost}


def _guard_notes(crowd: "Crowd") -> list[str]:
    notes = []
    if crowd.refused_hosts:
        notes.append(
            f"The browser was kept from {quoted(', '.join(crowd.refused_hosts))}. "
            "If the app needs one of them to work, name it with --allow-host."
        )
    redacted = sorted({page for walked in crowd.sessions for page in walked.redacted_pages})
    if redacted:
        notes.append(
            f"A fact was part of a page's address, which is stored as {quoted(redacted[0])}. "
            "To match a defect there, give the page a route under [pages] in study.toml."
        )
    return notes


def _check_run(flags: _Flags, run: dict[str, Any]) -> None:
    """Refuse now what would be refused after the walk."""
    from reviewer.importers.run_writer import check_run
    from reviewer.study.folder import is_study

    if is_study(flags.folder):
        check_run(flags.folder, flags.run_id or "walk", run)
    elif flags.defect:
        raise ReviewerError(
            f"{flags.folder} has no study, and so no defect {quoted(flags.defect)}. "
            "Start one with `reviewer init`, and add the defect to defects.csv."
        )


def _save(flags: _Flags, run: dict[str, Any], started_at: datetime, recording: "Recording") -> str:
    from reviewer.personas.saving import save_walk

    return save_walk(flags.folder, flags.run_id, run | {"started_at": started_at}, recording, flags.replace)


def _report(
    flags: _Flags,
    run_id: str | None,
    run: dict[str, Any],
    outcomes: Counter[Any],
    recording: "Recording",
    stuck: Sequence[str],
    notes: Sequence[str],
) -> None:
    from reviewer.cli.output import print_json, print_table, say, warn

    for note in notes:
        warn(note)
    columns = ("type", "page", "element", "affected", "certainty")
    findings = sorted(recording.findings, key=lambda row: (row["certainty"], -row["affected"]))
    counts = {outcome: outcomes[outcome] for outcome in ("done", "gave_up", "limit", "broken")}
    if flags.as_json:
        listed = [{column: finding[column] for column in columns} for finding in findings]
        spent = {key: run.get(key) for key in ("cost", "tokens_in", "tokens_out")}
        head = {"run_id": run_id, "status": run.get("status", "ok"), "sessions": outcomes.total()}
        print_json(head | {"outcomes": counts, "findings": listed, "stuck": stuck, **spent})
        return
    words = {"done": "done", "gave_up": "gave up", "limit": "ran out of steps", "broken": "broken"}
    ended = ", ".join(f"{count} {words[outcome]}" for outcome, count in counts.items() if count)
    say(f"{pluralise(outcomes.total(), 'persona')} walked: {ended}. {pluralise(len(findings), 'finding')}.")
    if findings:
        say()
        header = ("signal", "page", "element", "sessions", "certainty")
        print_table(header, ([finding[column] for column in columns] for finding in findings[:15]))
    for line in stuck:
        say(line)
    if run.get("model"):
        cost = "" if run["cost"] is None else f", at a cost of {run['cost']:.4g}"
        say(f"The model read {run['tokens_in']:,} tokens and wrote {run['tokens_out']:,}{cost}.")
    if run_id:
        import shlex

        place = (
            "" if flags.folder == Path.cwd().resolve() else f" {shlex.quote(os.path.relpath(flags.folder))}"
        )
        say(f"Saved as the run {quoted(run_id)}. To go through it: reviewer{place}")
