"""What a persona remembers during one step: each move that it saw, and what lay behind those that it made."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import urldefrag

from reviewer.sessions.walk.goals import plain_page
from reviewer.sessions.walk.sight import Move, Sight

# What is out of sight never outweighs a form that is being filled in.
MOST_PULL = 0.7
_FADING = 0.65


@dataclass(eq=False)
class Lead:
    """A move, wherever it is offered. `behind` holds the moves that were first seen after it was made."""

    parent: "Lead | None" = None
    score: float = 0
    scent: float = 0
    # The words of its label, those of the want for which it is tried, and what these add to its score.
    name: frozenset[str] = frozenset()
    matches: frozenset[str] = frozenset()
    lure: float = 0
    # How often each word of the want has been followed. All the leads of a step share this.
    followed: Counter[str] = field(default_factory=Counter)
    # How far it has fallen in the persona's eyes.
    letdown: float = 0
    tries: int = 0
    behind: list["Lead"] = field(default_factory=list)

    @property
    def worth(self) -> float:
        """Its score as things stand. A word draws less each time that following it didn't end the step."""
        fading = max((_FADING ** self.followed[word] for word in self.matches), default=1)
        return self.score - self.letdown - self.lure * (1 - fading)

    def promise(self, in_view: Collection["Lead"]) -> float:
        """The worth of making it: for its own sake, or to get back to something good behind it."""
        left = [lead.promise(in_view) for lead in self.behind if lead not in in_view]
        return max(self.worth, min(max(left, default=-1), MOST_PULL) - 0.03 * self.tries**2)


class Leads:
    """A tree of leads, since each is first seen after one move."""

    def __init__(self) -> None:
        self.last = Lead()
        self._known: dict[str, Lead] = {}

    def of(self, move: Move, sight: Sight) -> Lead:
        name = name_of(move, sight)
        if name not in self._known:
            self._known[name] = Lead(self.last, followed=self.last.followed)
            if move.control:
                self.last.behind.append(self._known[name])
        return self._known[name]


def name_of(move: Move, sight: Sight) -> str:
    """All links to one place are one move, and so is a control of the navigation on whichever page."""
    control = move.control
    if (
        control
        and control.address
        and move.action == "click"
        and not move.text
        and place_of(control.address) != place_of(sight.address)
    ):
        return place_of(control.address)
    return move.key if control and control.region else f"{plain_page(sight.address)} {move.key}"


@lru_cache(maxsize=10_000)
def place_of(address: str) -> str:
    """A page with its query, which is what a persona remembers having seen."""
    plain, fragment = urldefrag(address)
    return f"{plain_page(address)}?{plain.partition('?')[2]}{fragment.partition('?')[2]}"
