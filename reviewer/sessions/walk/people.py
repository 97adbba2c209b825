"""Archetypes, populations and the personas that they give.

Nothing here has a random state. Each draw is a hash of what it is about, so a persona is the same in every
arm, whoever else walks and in whatever order.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, NamedTuple

from msgspec import Meta

from reviewer.sessions.walk.goals import MOST_STEPS

_Share = Annotated[float, Meta(ge=0, le=10**6)]
_Mix = Annotated[
    Mapping[str, _Share], Meta(description="shares of 0 or more, like { hasty = 2, careful = 1 }")
]


class Archetype(NamedTuple):
    """A kind of visitor: fruitless steps that it bears, presses that it repeats, and how well it reads."""

    patience: Annotated[float, Meta(ge=1, le=MOST_STEPS)] = 14
    retries: Annotated[float, Meta(ge=0, le=20)] = 2
    care: Annotated[float, Meta(ge=0, le=1)] = 0.7
    jitter: Annotated[float, Meta(ge=0, le=1)] = 0.25


ARCHETYPES = {
    "hasty": Archetype(patience=8, retries=3, care=0.5),
    "steady": Archetype(),
    "careful": Archetype(patience=20, retries=1, care=0.9),
}


class Population(NamedTuple):
    """A seed, and the share of each archetype."""

    seed: int = 1
    mix: _Mix = dict.fromkeys(ARCHETYPES, 1)


class Persona(NamedTuple):
    """One simulated person. Its name gives its traits, and with the replicate, the draws of its visit."""

    name: str
    archetype: str
    patience: float
    retries: int
    care: float
    replicate: str = ""

    @property
    def luck(self) -> str:
        """What seeds this visit's draws. A run with no replicate is the first."""
        return self.name if self.replicate in ("", "1") else f"{self.name} {self.replicate}"


def draw(*about: object) -> float:
    """Return a number strictly between 0 and 1 that depends only on the arguments."""
    digest = hashlib.blake2b(repr(about).encode(), digest_size=6).digest()
    return (int.from_bytes(digest) + 0.5) / 2**48


def make_personas(
    population: Population, archetypes: Mapping[str, Archetype], count: int, replicate: str = ""
) -> list[Persona]:
    """Make the first `count` personas of a population. A larger count only adds to them."""
    shares = {name: share for name, share in sorted(population.mix.items()) if share > 0}
    made: Counter[str] = Counter()
    personas = []
    for _ in range(count):
        # The next seat goes to whoever is furthest behind their share, as in an election.
        kind = max(shares, key=lambda name: shares[name] / (2 * made[name] + 1))
        made[kind] += 1
        persona = _persona(f"{kind}-{population.seed}-{made[kind]}", kind, archetypes[kind])
        personas.append(persona._replace(replicate=replicate))
    return personas


def _persona(name: str, kind: str, archetype: Archetype) -> Persona:
    def varied(trait: str, value: float) -> float:
        return value * (1 + archetype.jitter * (2 * draw(name, trait) - 1))

    return Persona(
        name,
        kind,
        patience=varied("patience", archetype.patience),
        retries=round(varied("retries", archetype.retries)),
        care=max(0, 1 - varied("care", 1 - archetype.care)),
    )
