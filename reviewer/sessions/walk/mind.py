"""A persona's choices by information scent: what it tries, what it remembers, and when it gives up.

Every move gets a score. The persona takes them in the order of score plus seeded Gumbel noise, which is
a softmax, and the first that the mouse can reach is done.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Protocol
from urllib.parse import urldefrag

from reviewer.sessions.walk.filling import FormFiller
from reviewer.sessions.walk.goals import Step, plain_page
from reviewer.sessions.walk.people import Persona, draw
from reviewer.sessions.walk.scent import DISMISSING, ONWARD, STRONG_SCENT, Scent, overlap, own_words, words
from reviewer.sessions.walk.sight import Control, Move, Scored, Sight


class Mind(Protocol):
    """Whatever chooses a persona's moves."""

    retries: int

    def start(self, step: Step) -> None:
        """Turn to a new step of the goal."""

    async def choose(self, sight: Sight) -> Sequence[Move]:
        """Return moves, best first. None at all means that the persona gives up."""

    def learn(self, move: Move, before: Sight, after: Sight, changed: bool | None) -> None:
        """Take in what a move did."""

    def cannot_reach(self, move: Move) -> Move | None:
        """Hear that a move's control is out of reach. It may return another move to try first."""


class ScentMind:
    """Chooses by the words on the page. It never sees a step's `until`."""

    def __init__(self, persona: Persona, persistence: float) -> None:
        self.retries = persona.retries
        self._persona = persona
        self._patience = persona.patience * persistence
        self._temperature = 0.02 + 0.1 * (1 - persona.care)
        self._choices = 0
        self._visits: Counter[str] = Counter()
        self._trail: list[str] = []

    def start(self, step: Step) -> None:
        self._step = step
        self._filler = FormFiller(step)
        self._frustration = 0.0
        # How far each move on each page has fallen in the persona's eyes.
        self._tried: Counter[tuple[str, str]] = Counter()
        self._tried_in: set[tuple[int, str]] = set()
        self._visits = Counter(dict.fromkeys(self._visits, 1))
        self._step_visits: Counter[str] = Counter()
        # The scores of each page's moves when it was last seen. A good one is worth going back for.
        self._left_behind: dict[str, dict[str, float]] = {}

    async def choose(self, sight: Sight) -> Sequence[Move]:
        if self._frustration >= self._patience:
            return []
        self._choices += 1
        self._sight = sight
        page = _place(sight.address)
        self._visits[page] = self._visits[page] or 1
        self._step_visits[page] = self._step_visits[page] or 1
        self._scent = Scent(self._step.want, sight.controls)
        usable = [control for control in sight.controls if control.usable]
        best: dict[str, Scored] = {}
        for score, move in (
            *self._presses(usable),
            *self._filler.moves(sight, self._scent),
            *self._ways_out(sight),
        ):
            if move.key not in best or score > best[move.key][0]:
                best[move.key] = score, move

        scores = {}
        for key, (score, _) in best.items():
            # Where a move was tried and the page looked just as now, it would only do the same again.
            repeated = 0.5 if (sight.look, key) in self._tried_in else 0
            scores[key] = score - self._tried[page, key] / 100 - repeated
        self._left_behind[page] = scores

        def appeal(key: str) -> float:
            noise = -math.log(-math.log(draw(self._persona.luck, self._choices, key)))
            return scores[key] + self._temperature * noise

        return [best[key][1] for key in sorted(best, key=appeal, reverse=True)]

    def cannot_reach(self, move: Move) -> Move | None:
        if move.scent < STRONG_SCENT:
            return None
        for control in self._sight.controls:
            way_clear = Move("click", control)
            is_new = (self._sight.look, way_clear.key) not in self._tried_in
            if control.usable and control.floats and own_words(control) & DISMISSING and is_new:
                return way_clear
        return None

    def learn(self, move: Move, before: Sight, after: Sight, changed: bool | None) -> None:
        page = _place(before.address)
        is_first = not self._tried[page, move.key]
        has_moved = _place(after.address) != page
        # A stepper changes only a number, and may well be wanted again.
        only_counts = changed and after.look == before.look and move.action == "click" and not has_moved
        if not (move.action == "back" and has_moved):
            self._tried[page, move.key] += _disappointment(move, changed)
            if not only_counts and not (move.fact and changed):
                self._tried_in.add((before.look, move.key))
        self._left_behind[page].pop(move.key, None)
        if move.action == "back":
            del self._trail[-1:]
        elif has_moved:
            self._trail.append(page)
        self._filler.learn(move, changed, has_moved)
        if has_moved:
            self._visits[_place(after.address)] += 1
            self._step_visits[_place(after.address)] += 1
        self._frustration += _cost(move, is_first and bool(changed))

    def _presses(self, controls: Sequence[Control]) -> Iterator[Scored]:
        is_blocked = any(control.covered for control in self._sight.controls)
        for control in controls:
            scent = self._scent.of(control)
            if control.kind == "hover":
                yield 0.8 * scent + 0.05, Move("hover", control, scent=scent)
            elif control.kind == "select":
                for option in filter(None, control.options):
                    fit = self._scent.of_text(f"{control.name} {option}")
                    if option != control.value and self._scent.of_text(option):
                        yield fit, Move("select", control, option, scent=fit)
            elif control.kind != "field":
                scent = max(scent, self._fact_scent(control))
                yield scent + self._leaning(control, is_blocked), Move("click", control, scent=scent)

    def _fact_scent(self, control: Control) -> float:
        """A fact may be chosen and not typed: from a custom menu, or among suggestions."""
        name = words(control.name)
        for fact in self._step.facts:
            if name and name == words(fact.value) and control.kind != "tick":
                return 0.8
            if control.opens and fact not in self._filler.given and overlap(words(fact.name), name) == 1:
                return 0.7
        return 0

    def _leaning(self, control: Control, is_blocked: bool) -> float:
        """What a persona thinks of a control, whatever it wants."""
        name = own_words(control)
        leaning = 0.0
        if name & ONWARD and control.kind != "tick":
            leaning += 0.35 if control.floats else 0.12
        elif name & DISMISSING and control.floats and is_blocked:
            leaning += 0.25
        if self._scent.is_risky(control):
            leaning -= 0.45
        if control.address:
            leads_to = _place(control.address)
            leaning -= 0.04 * bool(self._visits[leads_to]) + 0.25 * self._step_visits[leads_to]
            if leads_to == _place(self._sight.address):
                leaning -= 0.6 if urldefrag(control.address).fragment in ("", "/") else 0.1
        if control.current or control.value == "true":
            leaning -= 0.3
        if control.key in self._filler.filled:
            leaning -= 0.6
        if control.informal or control.kind == "tick":
            leaning -= 0.04
        return leaning

    def _ways_out(self, sight: Sight) -> Iterator[Scored]:
        if sight.can_go_back:
            left = self._left_behind.get(self._trail[-1], {}) if self._trail else {}
            promise = max(left.values(), default=0) - 0.05
            yield 0.8 if sight.status >= 400 else min(max(promise, 0.03), 0.6), Move("back")
        covered = [self._scent.of(control) for control in sight.controls if control.covered]
        if covered:
            yield 0.3 * max(covered) - 0.1, Move("press", text="Escape")
        if sight.can_scroll:
            yield 0.12, Move("scroll")
        yield -0.4, Move("wait")


def _place(address: str) -> str:
    """A page with its query, which is what a persona remembers having seen."""
    return f"{plain_page(address)}?{urldefrag(address).url.partition('?')[2]}"


def _disappointment(move: Move, changed: bool | None) -> int:
    """How much a move's score falls once it is tried, in hundredths."""
    if changed is False:
        return 45
    return 60 if move.action == "type" or move.fact else 12


def _cost(move: Move, is_progress: bool) -> float:
    """How much of its patience a persona spends on a move."""
    if is_progress and move.action in ("type", "select") and move.scent >= STRONG_SCENT:
        return 0
    if move.action in ("hover", "back", "scroll") or (is_progress and move.scent >= STRONG_SCENT):
        return 0.4
    return 3 if move.action == "wait" and not is_progress else 1
