"""A persona's choices by information scent: what it tries, what it remembers, and when it gives up.

Every move gets a score, on which 1 is a perfect label. The persona takes them in the order of score plus
seeded Gumbel noise, which is a softmax, and the first that the mouse can reach is done.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Protocol

from reviewer.sessions.walk import vocabulary
from reviewer.sessions.walk.forms import is_secret
from reviewer.sessions.walk.goals import Step
from reviewer.sessions.walk.leads import MOST_PULL, Lead
from reviewer.sessions.walk.memory import Memory
from reviewer.sessions.walk.people import Persona, draw
from reviewer.sessions.walk.presses import Presses
from reviewer.sessions.walk.scent import STRONG_SCENT, own_words
from reviewer.sessions.walk.sight import Move, Scored, Sight
from reviewer.sessions.walk.vocabulary import plainly, words

# A persona wavers only among its best few moves, or a page's many weak links would outdraw a good one.
_WEIGHED = 4
_TIE_BREAKING = 0.01


class Mind(Protocol):
    """Whatever chooses a persona's moves."""

    retries: int

    def start(self, step: Step) -> None:
        """Turn to a new step of the goal."""

    async def choose(self, sight: Sight) -> Sequence[Move]:
        """Return moves, best first. None at all means that the persona gives up."""

    def learn(self, move: Move, before: Sight, after: Sight, changed: bool | None) -> None:
        """Take in what a move did."""

    def agrees_to(self, question: str) -> bool:
        """Tell whether to accept a dialog that the browser shows."""

    def cannot_reach(self, move: Move) -> Move | None:
        """Hear that a move's control is out of reach. It may return another move to try first."""


class ScentMind:
    """Chooses by the words on the page. It never sees a step's `until`."""

    def __init__(self, persona: Persona, persistence: float) -> None:
        self.retries = persona.retries
        self._persona = persona
        self._patience = persona.patience * persistence
        self._temperature = 0.01 + 0.05 * (1 - persona.care)
        self._choices = 0
        self._visited: set[str] = set()
        self._last_want = ""
        # What the app calls the persona, which is often the label of its account's menu.
        self._own_name: frozenset[str] = frozenset()

    def start(self, step: Step) -> None:
        if "login" in words(plainly(step.want)):
            names = (fact.value.partition("@")[0] for fact in step.facts if not is_secret(fact))
            self._own_name = words(" ".join(names))
        self._memory = Memory(step, self._last_want, self._visited, self._own_name)
        self._last_want = step.want

    def agrees_to(self, question: str) -> bool:
        return True

    async def choose(self, sight: Sight) -> Sequence[Move]:
        # Nobody leaves just as things begin to go well.
        if self._memory.frustration >= self._patience * (1.25 if self._memory.begun else 1):
            return []
        self._choices += 1

        def ranked(offers: list[Scored], temperature: float) -> list[Scored]:
            def appeal(offer: Scored) -> float:
                noise = -math.log(-math.log(draw(self._persona.luck, self._choices, offer[1].key)))
                return offer[0] + temperature * noise

            return sorted(offers, key=appeal, reverse=True)

        offers = ranked(self._offers(sight), _TIE_BREAKING)
        offers[:_WEIGHED] = ranked(offers[:_WEIGHED], self._temperature)
        return [move for _, move in offers]

    def _offers(self, sight: Sight) -> list[Scored]:
        memory = self._memory
        self._sight, self._scent = sight, memory.arrive(sight)
        # The longer that browsing fails, the better a search looks.
        impatience = 0 if memory.has_searched else min(0.06 * memory.frustration, 0.25)
        filling = list(memory.filler.moves(sight, self._scent, impatience))
        has_form_to_fill = any(score > 0.5 and move.action in ("type", "select") for score, move in filling)
        best: dict[Lead, Scored] = {}
        for score, move in (*Presses(sight, self._scent, memory).offers(has_form_to_fill), *filling):
            lead = memory.leads.of(move, sight)
            # A form's button is as good as new once the form holds something new.
            if score > 1 and (score, move) in filling and not move.fact:
                lead.letdown = min(lead.letdown, 0.15)
            if lead not in best or score > best[lead][0]:
                best[lead] = score, move
        best = self._one_of_each_family(best)
        memory.notice(list(best))
        for lead, offer in best.items():
            self._appraise(lead, offer, is_filling=offer in filling)
        offers = [(lead.promise(best), move) for lead, (_, move) in best.items()]
        for score, move in self._ways_out(best):
            repeated = 0.5 if self._was_tried_here(move) else 0
            offers.append((score - memory.leads.of(move, sight).letdown - repeated, move))
        return offers

    def _was_tried_here(self, move: Move) -> bool:
        """Where a move was tried and the page looked just as now, it would only do the same again."""
        return (self._sight.look, move.key) in self._memory.tried_in

    def _appraise(self, lead: Lead, offer: Scored, is_filling: bool) -> None:
        """Note on a lead how good its move looks now, and which words of the want make it so."""
        score, move = offer
        lead.score = score - (0.6 if self._was_tried_here(move) else 0)
        if control := move.control:
            lead.name = own_words(control)
            lead.matches = self._scent.matches(control) | self._scent.things_named(control)
            is_way_there = move.action in ("click", "hover") and not self._scent.does_as_wanted(control)
            is_urged = is_filling or score > move.scent + 0.45
            lead.lure = self._scent.of(control) if is_way_there and not is_urged else 0

    def _one_of_each_family(self, offers: dict[Lead, Scored]) -> dict[Lead, Scored]:
        """Keep the best control of each list of like rows, or their number alone would draw the persona."""

        def worth(lead: Lead) -> tuple[float, float]:
            score, move = offers[lead]
            return round(score - lead.letdown, 2), draw(self._persona.luck, move.key)

        families: dict[object, list[Lead]] = {}
        for lead, (_, move) in offers.items():
            is_alike = move.control and move.control.family and not move.fact and not lead.behind
            families.setdefault(move.control.family if move.control and is_alike else lead, []).append(lead)
            lead.score = -1
        return {lead: offers[lead] for lead in (max(members, key=worth) for members in families.values())}

    def cannot_reach(self, move: Move) -> Move | None:
        self._memory.leads.of(move, self._sight).letdown += 0.2
        if move.scent < STRONG_SCENT:
            return None
        for control in self._sight.controls:
            way_clear = Move("click", control)
            dismisses = control.usable and control.floats and own_words(control) & vocabulary.DISMISSING
            if dismisses and not self._was_tried_here(way_clear):
                return way_clear
        return None

    def learn(self, move: Move, before: Sight, after: Sight, changed: bool | None) -> None:
        self._memory.learn(move, before, after, changed, self._scent)

    def _ways_out(self, in_view: dict[Lead, Scored]) -> Iterator[Scored]:
        sight = self._sight
        if sight.can_go_back:
            left = [
                lead.promise(in_view) - 0.03 * distance
                for distance, leads in enumerate(reversed(self._memory.trail[-4:]), 1)
                for lead in leads
                if lead not in in_view
            ]
            # Whoever came here for a reason looks around before leaving.
            pull = min(max([0.0, *left]), 0.2 if self._memory.begun else MOST_PULL)
            yield 0.8 if sight.status >= 400 else pull, Move("back")
        covered = [self._scent.of(control) for control in sight.controls if control.covered]
        if covered:
            yield 0.3 * max(covered) - 0.05, Move("press", text="Escape")
        if sight.can_scroll:
            yield 0.06, Move("scroll")
        yield -0.3, Move("wait")
