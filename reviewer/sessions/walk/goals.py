"""What personas set out to do: a goal, its steps, and how to tell that a step is done."""

import re
import shlex
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit, urlunsplit

from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.text import one_line, quoted

MOST_STEPS = 1000
_SIDES = range(200, 4001)


class Fact(NamedTuple):
    """Something that a persona knows, and may type. `variable` is set if the environment supplies it."""

    name: str
    value: str
    variable: str = ""


class Until(NamedTuple):
    """The end of a step. All the parts that are given must hold."""

    page: str = ""
    text: str = ""
    selector: str = ""

    def checked(self, how: str) -> "Until":
        """Return this without stray spaces, or refuse it. `how` tells the user how to give one."""
        until = Until(*(part.strip() for part in self))
        if not any(until):
            raise ReviewerError(f"Say when they are done, {how}.")
        if until.page and not until.page.startswith(("/", "*", "http://", "https://")):
            raise ReviewerError(f"A page starts with a slash, as in {quoted('/' + until.page)}.")
        return until

    def is_on_page(self, address: str) -> bool:
        """Tell whether an address is this page. `:name` stands for one part of a path, and `*` for any."""
        if not self.page:
            return True
        wanted_query = set(parse_qsl(urlsplit(self.page).query))
        if not wanted_query <= set(parse_qsl(urlsplit(address).query)):
            return False
        wanted, here = plain_page(self.page), plain_page(address)
        path = here.partition("#")[0]
        spellings = [here, f"{path}#{unquote(urlsplit(address).fragment)}"]
        # A page is met on any of its routes, unless it is the root, which they would all meet.
        if path != "/":
            spellings.append(path)
        fragment = unquote(urlsplit(self.page).fragment)
        if fragment.strip("/!") and "#" not in wanted:
            wanted += f"#{fragment}"
        pattern = re.sub(r"(?<=/):\w+", "[^/]+", re.escape(wanted)).replace(r"\*", ".*")
        return any(re.fullmatch(pattern, page) for page in spellings)


class Step(NamedTuple):
    """One thing that a persona wants, in words that it compares with the labels that it sees."""

    want: str
    until: Until
    facts: tuple[Fact, ...] = ()


class Goal(NamedTuple):
    """A task. With no steps, personas wander for `max_steps` or they explore, and are then done."""

    steps: tuple[Step, ...] = ()
    start: str = ""
    persistence: float = 1
    max_steps: int = 60
    viewport: tuple[int, int] = (1280, 800)
    avoid: tuple[str, ...] = ()
    explores: bool = False
    # The facts of a goal that has no steps.
    known: tuple[Fact, ...] = ()

    @property
    def facts(self) -> list[Fact]:
        return [*self.known, *(fact for step in self.steps for fact in step.facts)]

    def with_facts_from(self, environment: Mapping[str, str], variables: Sequence[tuple[str, str]]) -> "Goal":
        """Return the goal with the values of the facts that come from environment variables.

        `variables` is what the user gave to --fact-env. A file may be a stranger's, and reads no other.
        """
        by_name = dict(variables)
        names = {fact.name for fact in self.facts}
        named = {fact.variable for fact in self.facts}
        for name, variable in variables:
            if name not in names and variable not in named:
                raise ReviewerError(
                    f"The goal has no fact {quoted(name)} for --fact-env. {suggestion(name, sorted(names))}"
                )

        def filled(fact: Fact) -> Fact:
            if fact.variable not in by_name.values() and (fact.name, fact.variable) not in variables:
                if fact.variable and fact.name not in by_name:
                    raise ReviewerError(
                        f"The goal would type the environment variable {quoted(fact.variable)} into the app, "
                        f"as its fact {quoted(fact.name)}. If you agree, add --fact-env "
                        f"{one_line(shlex.quote(f'{fact.name}={fact.variable}'))}."
                    )
                fact = fact._replace(variable=by_name.get(fact.name, ""))
            if not fact.variable:
                return fact
            if not environment.get(fact.variable):
                raise ReviewerError(
                    f"The fact {quoted(fact.name)} comes from the environment variable "
                    f"{quoted(fact.variable)}, which is not set."
                )
            return fact._replace(value=environment[fact.variable])

        return self._replace(
            steps=tuple(step._replace(facts=tuple(map(filled, step.facts))) for step in self.steps),
            known=tuple(map(filled, self.known)),
        )


@lru_cache(maxsize=10_000)
def plain_page(address: str) -> str:
    """Return an address's path and its `#/` route, decoded and without trailing slashes."""
    parts = urlsplit(address)
    page = unquote(parts.path).rstrip("/") or "/"
    route = unquote(parts.fragment).partition("?")[0].rstrip("/")
    if route.startswith(("/", "!/")):
        return f"{page}#{route}"
    return page


def without_origin(address: str) -> str:
    """Return an address as the study holds it: its path, its query and its `#/` route."""
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https"):
        return f"{parts.scheme}:"
    route = parts.fragment if parts.fragment.startswith(("/", "!/")) else ""
    return urlunsplit(("", "", parts.path, parts.query, route))


def parse_viewport(text: str) -> tuple[int, int]:
    """Read a size such as 1280x800."""
    size = re.fullmatch(r"\s*(\d{1,5})\s*[x×X]\s*(\d{1,5})\s*", text)
    if not size or int(size[1]) not in _SIDES or int(size[2]) not in _SIDES:
        raise ReviewerError(
            f"The viewport {quoted(text)} must be a width and a height, such as 1280x800, "
            f"each from {_SIDES[0]} to {_SIDES[-1]}."
        )
    return int(size[1]), int(size[2])
