"""Reads walk.toml: goals, archetypes and populations. Nothing in the file is ever run."""

from collections.abc import Mapping
from datetime import date, time
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.limits import SETTINGS_BYTES
from reviewer.common.text import quoted
from reviewer.sessions.walk.goals import MOST_STEPS, Fact, Goal, Step, Until, parse_viewport
from reviewer.sessions.walk.people import ARCHETYPES, Archetype, Population
from reviewer.study.declared import read_declared
from reviewer.study.toml_file import parse_toml

WALK_FILE = "walk.toml"
_LONGEST_FACT = 2000
_Filled = Annotated[str, Meta(pattern=r"\S", description="some text in quotes")]
_Avoid = _Filled | tuple[_Filled, ...]
_Viewport = Annotated[str | list[int] | dict[str, int], Meta(description='a size such as "1280x800"')]
Entry = TypeVar("Entry")


class _Step(NamedTuple):
    want: _Filled
    until: Until = Until()
    facts: Mapping[str, Any] = {}


class _Goal(NamedTuple):
    """A key that is left out is as in the goal that this one is `like`."""

    steps: tuple[_Step, ...] = ()
    start: str = ""
    persistence: Annotated[float, Meta(ge=0.01, le=100)] | None = None
    max_steps: Annotated[int, Meta(ge=1, le=MOST_STEPS)] | None = None
    viewport: _Viewport = ""
    avoid: _Avoid = ()
    like: str = ""


class WalkFile(NamedTuple):
    """What a walk.toml defines."""

    viewport: _Viewport = ""
    avoid: _Avoid = ()
    goals: Mapping[str, _Goal] = {}
    archetypes: Mapping[str, Archetype] = ARCHETYPES
    populations: Mapping[str, Population] = {}

    @property
    def defaults(self) -> Goal:
        """A goal that has only the file's own viewport and `avoid`."""
        return _with_browsing(self, Goal())

    def goal(self, name: str | None) -> tuple[str, Goal]:
        """Find a goal and its name. A file's only goal needs no name."""
        if not name and len(self.goals) != 1:
            raise ReviewerError(f"Name one of the goals with --goal. {suggestion('', self.goals)}")
        name = name or next(iter(self.goals))
        return name, self._built(name, ())

    def population(self, name: str | None) -> Population:
        """Find a population. Where the file defines none, any name is only a label."""
        if not name or not self.populations:
            return Population()
        population = _find("population", name, self.populations)
        for archetype in population.mix:
            _find("archetype", archetype, self.archetypes)
        if not any(population.mix.values()):
            raise ReviewerError("At least one archetype needs a share above 0.")
        return population

    def _built(self, name: str, alike: tuple[str, ...]) -> Goal:
        if name in alike:
            raise ReviewerError("A goal can't be like itself, even by way of others.")
        given = _find("goal", name, self.goals)
        base = self._built(given.like, (*alike, name)) if given.like else self.defaults
        return _with_browsing(given, base)._replace(
            steps=tuple(map(_step, given.steps)) or base.steps,
            start=given.start or base.start,
            persistence=given.persistence or base.persistence,
            max_steps=given.max_steps or base.max_steps,
        )


def read_walk_file(path: Path) -> WalkFile:
    """Read and check the whole file."""
    document = parse_toml(read_bytes(path, str(path), SETTINGS_BYTES, pipes=True), path.name)
    file = read_declared(WalkFile, document, path.name)
    changed = {
        name: ARCHETYPES.get(name, Archetype())._replace(**keys)
        for name, keys in document.get("archetypes", {}).items()
    }
    file = file._replace(archetypes=ARCHETYPES | changed)
    for section, find in (("goals", file.goal), ("populations", file.population)):
        for name in document.get(section, {}):
            try:
                find(name)
            except ReviewerError as error:
                raise ReviewerError(f"{path.name}, [{section}.{name}]: {error}") from error
    return file


def _find(kind: str, name: str, known: Mapping[str, Entry]) -> Entry:
    if name not in known:
        raise ReviewerError(f"There is no {kind} {quoted(name)} in the file. {suggestion(name, known)}")
    return known[name]


def _with_browsing(given: WalkFile | _Goal, base: Goal) -> Goal:
    """Apply `viewport` and `avoid`, which both the file and a goal may have."""
    avoid = (given.avoid,) if isinstance(given.avoid, str) else given.avoid
    size: Any = given.viewport or list(base.viewport)
    if isinstance(size, dict):
        size = [size.get("width"), size.get("height")]
    viewport = parse_viewport(size if isinstance(size, str) else "x".join(map(str, size)))
    return base._replace(avoid=base.avoid + avoid, viewport=viewport)


def _step(given: _Step) -> Step:
    until = given.until.checked('as in until = { page = "/home", text = "Hello" }')
    return Step(given.want, until, tuple(_fact(name, value) for name, value in given.facts.items()))


def _fact(name: str, value: Any) -> Fact:
    match value:
        case {"env": str(variable), **others} if variable and not others:
            return Fact(name, "", variable)
        case bool():
            return Fact(name, str(value).lower())
        case date() | time():
            return Fact(name, value.isoformat())
        case str() | int() | float() if 0 < len(str(value)) <= _LONGEST_FACT:
            return Fact(name, str(value))
    raise ReviewerError(
        f'{quoted(name)} must be one value of 1 to {_LONGEST_FACT:,} characters, or {{ env = "NAME" }}.'
    )
