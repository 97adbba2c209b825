"""Reads walk.toml: goals, archetypes and populations. Nothing in the file is ever run."""

from collections.abc import Mapping
from datetime import date, time
from pathlib import Path
from typing import NamedTuple, TypeVar

from reviewer.common.bounded import read_bytes
from reviewer.common.errors import ReviewerError, suggestion
from reviewer.common.shape import Node
from reviewer.common.text import quoted
from reviewer.sessions.walk.goals import Fact, Goal, Step, Until, parse_viewport
from reviewer.sessions.walk.people import ARCHETYPES, Archetype, Population
from reviewer.study.toml_file import parse_toml

WALK_FILE = "walk.toml"
MOST_STEPS = 1000
_MOST_BYTES = 1_000_000
_LONGEST_FACT = 2000
Entry = TypeVar("Entry")


class WalkFile(NamedTuple):
    """What a walk.toml defines. `defaults` is a goal with the file's own viewport and `avoid`."""

    name: str = WALK_FILE
    goals: Mapping[str, Goal] = {}
    archetypes: Mapping[str, Archetype] = ARCHETYPES
    populations: Mapping[str, Population] = {}
    defaults: Goal = Goal()

    def goal(self, name: str | None) -> tuple[str, Goal]:
        """Find a goal and its name. A file's only goal needs no name."""
        if not name and len(self.goals) == 1:
            return next(iter(self.goals.items()))
        if not name:
            raise ReviewerError(
                f"Name one of the goals of {self.name} with --goal. {suggestion('', self.goals)}"
            )
        return name, self._find("goal", name, self.goals)

    def population(self, name: str | None) -> Population:
        """Find a population. Where the file defines none, any name is only a label."""
        if not name or not self.populations:
            return Population()
        return self._find("population", name, self.populations)

    def _find(self, kind: str, name: str, known: Mapping[str, Entry]) -> Entry:
        if name not in known:
            raise ReviewerError(f"{self.name} has no {kind} {quoted(name)}. {suggestion(name, known)}")
        return known[name]


def read_walk_file(path: Path) -> WalkFile:
    """Read and check the whole file."""
    top = Node(parse_toml(read_bytes(path, str(path), _MOST_BYTES, pipes=True), path.name), path.name)
    top.only_keys(["viewport", "avoid", "goals", "archetypes", "populations"])
    archetypes = ARCHETYPES | {
        name: _archetype(node, ARCHETYPES.get(name, Archetype()))
        for name, node in top["archetypes"].members.items()
    }
    populations = {name: _population(node, archetypes) for name, node in top["populations"].members.items()}
    defaults = _with_browsing(top, Goal())
    goals = {name: _goal(top["goals"], (name,), defaults) for name in top["goals"].members}
    return WalkFile(path.name, goals, archetypes, populations, defaults)


def _number(node: Node, default: float, least: float, most: float) -> float:
    value = node.number
    if value is None:
        return default
    if not least <= value <= most:
        raise node.error(f"{value} must be from {least:g} to {most:g}.")
    return value


def _archetype(node: Node, base: Archetype) -> Archetype:
    node.only_keys(Archetype._fields)
    return Archetype(
        patience=_number(node["patience"], base.patience, 1, MOST_STEPS),
        retries=_number(node["retries"], base.retries, 0, 20),
        care=_number(node["care"], base.care, 0, 1),
        jitter=_number(node["jitter"], base.jitter, 0, 1),
    )


def _population(node: Node, archetypes: Mapping[str, Archetype]) -> Population:
    node.only_keys(Population._fields)
    seed = node["seed"].optional(int)
    population = Population() if seed is None else Population(seed)
    if not node["mix"]:
        return population
    node["mix"].only_keys(archetypes)
    mix = {name: _number(share, 0, 0, 10**6) for name, share in node["mix"].members.items()}
    if not any(mix.values()):
        raise node["mix"].error("at least one archetype needs a share above 0.")
    return population._replace(mix=mix)


def _with_browsing(node: Node, base: Goal) -> Goal:
    """Apply `viewport` and `avoid`, which both the file and a goal may have."""
    avoid = tuple(entry.required_text() for entry in node["avoid"].one_or_more)
    goal = base._replace(avoid=base.avoid + avoid)
    if not node["viewport"]:
        return goal
    size = node["viewport"].value
    if isinstance(size, dict):
        size = [size.get("width"), size.get("height")]
    try:
        return goal._replace(
            viewport=parse_viewport("x".join(map(str, size)) if type(size) is list else str(size))
        )
    except ReviewerError as error:
        raise node["viewport"].error(str(error)) from error


def _goal(goals: Node, chain: tuple[str, ...], base: Goal) -> Goal:
    """Read the last goal of `chain`, in which each goal is `like` the next."""
    node = goals[chain[-1]]
    node.only_keys([*Goal._fields, "like"])
    if like := node["like"].text:
        if like in chain:
            raise node["like"].error("a goal can't be like itself, even by way of others.")
        if not goals.has(like):
            raise node["like"].error(f"there is no goal {quoted(like)}. {suggestion(like, goals.members)}")
        base = _goal(goals, (*chain, like), base)
    node["max_steps"].optional(int)
    return _with_browsing(node, base)._replace(
        steps=tuple(map(_step, node["steps"].items)) or base.steps,
        start=node["start"].text or base.start,
        persistence=_number(node["persistence"], base.persistence, 0.01, 100),
        max_steps=int(_number(node["max_steps"], base.max_steps, 1, MOST_STEPS)),
    )


def _step(node: Node) -> Step:
    node.only_keys(Step._fields)
    node["until"].only_keys(Until._fields)
    until = Until(*(node["until"][part].text.strip() for part in Until._fields))
    if not any(until):
        raise node["until"].error(
            'say when the step is done, as in until = { page = "/home", text = "Hello" }.'
        )
    if until.page and not until.page.startswith(("/", "*", "http://", "https://")):
        raise node["until"]["page"].error(f"a page starts with a slash, as in {quoted('/' + until.page)}.")
    facts = tuple(_fact(name, value) for name, value in node["facts"].members.items())
    return Step(node["want"].required_text(), until, facts)


def _fact(name: str, node: Node) -> Fact:
    if isinstance(node.value, dict):
        node.only_keys(["env"])
        return Fact(name, "", node["env"].required_text())
    if isinstance(node.value, bool):
        return Fact(name, str(node.value).lower())
    if isinstance(node.value, date | time):
        return Fact(name, node.value.isoformat())
    if node.is_list or not 0 < len(str(node.value)) <= _LONGEST_FACT:
        raise node.error(f'a fact is one value of 1 to {_LONGEST_FACT:,} characters, or {{ env = "NAME" }}.')
    return Fact(name, str(node.value))
