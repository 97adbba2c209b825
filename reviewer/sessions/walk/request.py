"""Works out what a command line asks of the walker, from its flags, walk.toml and the harness's variables."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reviewer.common.errors import ReviewerError
from reviewer.common.files import safe_path
from reviewer.common.text import quoted
from reviewer.common.words import slug
from reviewer.redaction import Redactor
from reviewer.sessions.walk.crowd import Outing
from reviewer.sessions.walk.forms import secrets_of
from reviewer.sessions.walk.goals import Fact, Goal, Step, Until, parse_viewport
from reviewer.sessions.walk.hosts import allowed_origins, endpoint_of
from reviewer.sessions.walk.people import make_personas
from reviewer.sessions.walk.walk_file import WALK_FILE, WalkFile, read_walk_file

if TYPE_CHECKING:
    from reviewer.sessions.walk.model import Model

_SESSIONS = 12
_EXPLORING_STEPS = 200


class Request(NamedTuple):
    """The arguments of `reviewer walk`."""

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
    max_steps: int | None
    viewport: str | None
    avoid: Sequence[str]
    other_hosts: Sequence[str]
    has_permission: bool
    browser: str | None
    model: str | None
    model_url: str | None
    model_price: tuple[float, float] | None
    as_json: bool
    # Where --fact-env looks.
    environment: Mapping[str, str] = os.environ


class Planned(NamedTuple):
    """A walk that is ready to start, with the pairing and seed that its run will have."""

    outing: Outing
    pairing: str
    seed: int


def plan_walk(request: Request) -> Planned:
    """Check the request, and raise whatever can be known before a browser starts."""
    walk_file = _walk_file(request)
    pairing, goal = _goal(request, walk_file)
    population = walk_file.population(request.population)
    if request.seed is not None:
        population = population._replace(seed=request.seed)
    url = _url(request)
    allowed_origins(url, request.other_hosts, request.has_permission)
    count = request.sessions or (1 if goal.explores else _SESSIONS)
    outing = Outing(
        url,
        goal,
        make_personas(population, walk_file.archetypes, count, (request.replicate or "").strip()),
        at_once=request.jobs,
        other_hosts=request.other_hosts,
        has_permission=request.has_permission,
        serve=request.serve,
        reset=request.reset,
        browser=request.browser,
        model=_model(request),
    )
    return Planned(outing, pairing, population.seed)


def with_plan(request: Request) -> Request:
    """Take from the harness's variables what the command line leaves out."""
    variables = os.environ
    goals, settings = variables.get("REVIEWER_WALK"), variables.get("REVIEWER_SETTINGS")
    sessions = variables.get("REVIEWER_SESSIONS", "")
    return request._replace(
        url=request.url if request.serve else request.url or variables.get("REVIEWER_URL"),
        goals=request.goals or (Path(goals) if goals else None),
        goal=request.goal or variables.get("REVIEWER_PAIRING"),
        population=request.population or variables.get("REVIEWER_POPULATION"),
        replicate=request.replicate or variables.get("REVIEWER_REPLICATE"),
        sessions=request.sessions or (int(sessions) if sessions.isdecimal() else None),
        folder=Path(settings).parent if settings else request.folder,
    )


def _walk_file(request: Request) -> WalkFile:
    path = request.goals or safe_path(request.folder, WALK_FILE)
    # The harness runs in a work tree of the app, where a study's file of that name is not.
    pinned = os.environ.get("REVIEWER_WALK")
    if pinned and path.name == WALK_FILE and not path.exists():
        path = Path(pinned)
    if request.goals or path.exists():
        return read_walk_file(path)
    return WalkFile()


def _goal(request: Request, walk_file: WalkFile) -> tuple[str, Goal]:
    """Return the run's pairing and its goal, from the file or from --want."""
    until = Until(request.until_page or "", request.until_text or "", request.until_selector or "")
    variables = [_pair("--fact-env", "VARIABLE", fact) for fact in request.fact_variables]
    facts = [Fact(*_pair("--fact", "VALUE", fact)) for fact in request.facts]
    facts += [Fact(name, "", variable) for name, variable in variables]
    if request.want:
        until = until.checked("with --until-text, --until-page or --until-selector")
        goal = walk_file.defaults._replace(steps=(Step(request.want, until, tuple(facts)),))
        known = secrets_of(goal.with_facts_from(request.environment, variables).facts)
        pairing = request.goal or slug(Redactor(known).text(request.want))
    elif any(until):
        raise ReviewerError("The --until flags go with --want. A file's goal has its own.")
    elif not walk_file.goals:
        if request.model or (request.goal and not os.environ.get("REVIEWER_OUTPUT")):
            flag = "--model" if request.model else "--goal"
            raise ReviewerError(
                f"{flag} needs a goal. Give one with --want and --until-text, or name a file with --goals."
            )
        goal = walk_file.defaults._replace(explores=True, known=tuple(facts), max_steps=_EXPLORING_STEPS)
        pairing = "explore"
    elif request.facts:
        raise ReviewerError("A file's goal has its own facts, so leave out --fact.")
    else:
        pairing, goal = walk_file.goal(request.goal)
    goal = goal.with_facts_from(request.environment, variables)
    viewport = parse_viewport(request.viewport) if request.viewport else goal.viewport
    goal = goal._replace(max_steps=request.max_steps or goal.max_steps)
    return pairing, goal._replace(viewport=viewport, avoid=(*goal.avoid, *filter(str.strip, request.avoid)))


def _pair(flag: str, what: str, given: str) -> tuple[str, str]:
    name, _, value = given.partition("=")
    if not name.strip() or not value:
        raise ReviewerError(f"{flag} takes NAME={what}, with neither left empty.")
    return name.strip(), value


def _url(request: Request) -> str:
    url = request.url or ""
    if not request.serve:
        if not url:
            raise ReviewerError("Give the app's URL, or a command that starts it with --serve.")
        return url if "://" in url else f"http://{url}"
    if not url or url.startswith("/"):
        return f"http://localhost{url}"
    # The port is chosen later, so whatever stands for it is dropped.
    return re.sub(r":(\$\{?PORT\}?|\{port\})", "", url if "://" in url else f"http://{url}")


def _model(request: Request) -> "Model | None":
    if not (request.model or request.model_url or request.model_price):
        return None
    if not request.model or not request.model_url:
        raise ReviewerError("A model needs both --model NAME and --model-url URL. Neither has a default.")
    if not endpoint_of(request.model_url):
        raise ReviewerError(f"--model-url {quoted(request.model_url)} is not a web address.")
    try:
        from reviewer.sessions.walk.model import Model
    except ModuleNotFoundError as error:
        raise ReviewerError(
            "--model needs the extra `model`. Run `pip install openai` in the environment that reviewer "
            "is in, or `pip install '.[model]'` in its source folder."
        ) from error
    return Model(request.model, request.model_url)
