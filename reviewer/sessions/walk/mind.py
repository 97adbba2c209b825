"""A persona's choices by information scent: what it tries, what it remembers, and when it gives up.

Every move gets a score, on which 1 is a perfect label. The persona takes them in the order of score plus
seeded Gumbel noise, which is a softmax, and the first that the mouse can reach is done.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Protocol
from urllib.parse import urldefrag, urlsplit

from reviewer.sessions.walk import vocabulary
from reviewer.sessions.walk.filling import FormFiller
from reviewer.sessions.walk.forms import has_nothing_to_send, is_search
from reviewer.sessions.walk.goals import Step
from reviewer.sessions.walk.leads import MOST_PULL, Lead, Leads, place_of
from reviewer.sessions.walk.people import Persona, draw
from reviewer.sessions.walk.scent import STRONG_SCENT, Scent, own_words
from reviewer.sessions.walk.sight import Control, Move, Scored, Sight
from reviewer.sessions.walk.vocabulary import may_hold, overlap, words

_FILE = re.compile(r"\.(json|csv|xml|rss|atom|txt|pdf|zip|db|ics)$")
_REFUSING = words("cancel no close")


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

    def start(self, step: Step) -> None:
        self._step = step
        self._filler = FormFiller(step)
        self._frustration = 0.0
        self._leads = Leads()
        self._tried_in: set[tuple[int, str]] = set()
        self._tried_families: Counter[str] = Counter()
        self._step_visits: Counter[str] = Counter()
        # The leads of each page that going back would return to.
        self._trail: list[list[Lead]] = []
        self._in_view: list[Lead] = []
        # The last move if it was made for a reason and worked, and the controls from before it.
        self._begun: Move | None = None
        self._known_before: set[str] = set()
        self._has_unsaved_choice = False
        self._things_met: frozenset[str] = frozenset()
        self._has_searched = False
        self._set_menus: set[str] = set()

    def agrees_to(self, question: str) -> bool:
        return True

    async def choose(self, sight: Sight) -> Sequence[Move]:
        # Nobody leaves just as things begin to go well.
        if self._frustration >= self._patience * (1.25 if self._begun else 1):
            return []
        self._choices += 1

        def appeal(offer: Scored) -> float:
            noise = -math.log(-math.log(draw(self._persona.luck, self._choices, offer[1].key)))
            return offer[0] + self._temperature * noise

        return [move for _, move in sorted(self._offers(sight), key=appeal, reverse=True)]

    def _offers(self, sight: Sight) -> list[Scored]:
        self._sight = sight
        self._visited.add(place_of(sight.address))
        self._step_visits[place_of(sight.address)] = self._step_visits[place_of(sight.address)] or 1
        quotations = self._filler.quotations
        done = vocabulary.SEARCHING if self._has_searched else frozenset()
        self._scent = Scent(quotations.aim, sight, quotations.new_values, self._things_met, done)
        filling = list(self._filler.moves(sight, self._scent))
        has_form_to_fill = any(score > 0.5 and move.action in ("type", "select") for score, move in filling)
        best: dict[Lead, Scored] = {}
        for score, move in (*self._presses(has_form_to_fill), *filling):
            lead = self._leads.of(move, sight)
            # A form's button is as good as new once the form holds something new.
            if score > 1 and (score, move) in filling and not move.fact:
                lead.letdown = min(lead.letdown, 0.15)
            if lead not in best or score > best[lead][0]:
                best[lead] = score, move
        best = self._one_of_each_family(best)
        self._in_view = list(best)
        for lead, (score, move) in best.items():
            # Where a move was tried and the page looked just as now, it would only do the same again.
            if move.control:
                lead.name, lead.matches = own_words(move.control), self._scent.matches(move.control)
            lead.score = score - (0.6 if (sight.look, move.key) in self._tried_in else 0)
        offers = [(lead.promise(best), move) for lead, (_, move) in best.items()]
        for score, move in self._ways_out(best):
            repeated = 0.5 if (sight.look, move.key) in self._tried_in else 0
            offers.append((score - self._leads.of(move, sight).letdown - repeated, move))
        return offers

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
        self._leads.of(move, self._sight).letdown += 0.1
        if move.scent < STRONG_SCENT:
            return None
        for control in self._sight.controls:
            way_clear = Move("click", control)
            is_new = (self._sight.look, way_clear.key) not in self._tried_in
            if control.usable and control.floats and own_words(control) & vocabulary.DISMISSING and is_new:
                return way_clear
        return None

    def learn(self, move: Move, before: Sight, after: Sight, changed: bool | None) -> None:
        control = move.control
        lead = self._leads.of(
            move._replace(action="click") if control and control.opens and move.action == "hover" else move,
            before,
        )
        has_moved = place_of(after.address) != place_of(before.address)
        # A stepper changes only a number, and may well be wanted again.
        only_counts = changed and after.look == before.look and move.action == "click" and not has_moved
        if not (move.action == "back" and has_moved):
            lead.letdown += _letdown(move, changed, before, after)
            if not only_counts and not (move.fact and changed):
                self._tried_in.add((before.look, move.key))
        if move.action == "back":
            del self._trail[-1:]
        elif has_moved:
            self._trail.append(self._in_view)
        if has_moved:
            self._step_visits[place_of(after.address)] += 1
        self._frustration += _cost(move, not lead.tries and bool(changed), has_moved)
        lead.tries += 1
        lead.scent = move.scent
        # The urge to finish something doesn't outlast the move.
        lead.score = min(lead.score, 0 if move.action in ("type", "select") else move.scent)
        is_purposeful = bool(changed) and move.scent >= STRONG_SCENT
        if is_purposeful and has_moved and control and not move.fact:
            # What had only the same words to offer would lead to much the same.
            for other in self._in_view:
                if other is not lead and other.matches and other.matches <= lead.matches:
                    is_twin = other.name == lead.name and not lead.name & vocabulary.ACTIONS
                    other.letdown += lead.letdown if is_twin else 0.15
        if self._filler.sought and move.action in ("click", "press") and (changed or move.action == "press"):
            self._has_searched = True
        if control and is_purposeful and move.action == "click" and self._scent.does_as_wanted(control):
            earlier = {known.key for known in before.controls if known.usable}
            self._filler.summoned = {c.key for c in after.controls if c.kind == "field"} - earlier
        if control:
            self._leads.last = lead
            if move.action == "select" and is_purposeful:
                self._set_menus.add(control.key)
            self._tried_families[control.family] += not only_counts
            self._things_met |= self._scent.things_named(control)
            is_choice = (
                control.kind == "tick"
                or move.action == "select"
                or (control.informal and self._is_fresh(control))
            )
            is_saved = has_moved or bool(own_words(control) & vocabulary.SAVING and control.kind == "button")
            self._has_unsaved_choice = not is_saved and (
                self._has_unsaved_choice or (is_purposeful and is_choice)
            )
        self._begun = move if is_purposeful else None
        self._known_before = {known.key for known in before.controls if known.usable}
        if has_moved:
            self._known_before = {known.key for known in before.controls if known.region or known.address}
        self._filler.learn(move, changed, has_moved)

    def _is_fresh(self, control: Control) -> bool:
        """Whether the last move was made for a reason, and brought this control up."""
        return self._begun is not None and control.key not in self._known_before

    def _presses(self, has_form_to_fill: bool) -> Iterator[Scored]:
        controls = [control for control in self._sight.controls if control.usable]
        is_blocked = any(control.covered for control in self._sight.controls)
        # The things that the want names and that some link leads to, while the persona is not yet at them.
        names = (own_words(control) for control in controls if control.address or control.informal)
        elsewhere = {word for name in names if overlap(name, self._scent.wanted) > 0.6 for word in name}
        elsewhere = (elsewhere & self._scent.things) - self._things_met - words(self._sight.heading)
        has_search_box = any(control.kind == "field" and is_search(control) for control in controls)
        for control in controls:
            scent = self._scent.of(control)
            if has_search_box and self._scent.matches(control) & vocabulary.SEARCHING:
                scent *= 0.4
            if control.kind == "hover":
                yield 0.8 * scent + 0.05, Move("hover", control, scent=scent)
            elif control.kind == "select":
                yield from self._options(control)
            elif control.kind != "field":
                scent = max(scent, self._fact_scent(control))
                move = Move("click", control, scent=scent)
                score = scent + self._curiosity(move) + self._leaning(control, is_blocked)
                acts_on_something = own_words(control) & (vocabulary.DELETING | vocabulary.EDITING)
                if acts_on_something and self._scent.things and not self._scent.things_named(control):
                    score -= 0.3 if elsewhere else 0.15 * control.is_in_rows
                if self._filler.is_writing and control.group and has_nothing_to_send(control, controls):
                    score -= 0.5
                if not has_form_to_fill and (urge := self._urge_to_finish(control)):
                    score, move = max(score, urge + scent), move._replace(scent=max(scent, STRONG_SCENT))
                yield score, move

    def _options(self, menu: Control) -> Iterator[Scored]:
        """Offer the options that fit the want. A choice is not given up for a worse one."""
        chosen = self._scent.of_text(menu.value) if menu.key in self._set_menus else 0
        for option in filter(None, menu.options):
            if option != menu.value and (own := self._scent.of_text(option)) and own >= chosen:
                fit = max(self._scent.of_text(f"{menu.name or menu.text_before} {option}"), 0.9 * own)
                yield fit + 0.1, Move("select", menu, option, scent=fit)

    def _fact_scent(self, control: Control) -> float:
        """A fact may be chosen and not typed: from a custom menu, or among suggestions."""
        name = words(control.name)
        for fact in self._step.facts:
            if name and name == words(fact.value) and control.kind != "tick":
                return 0.8
            is_named = overlap(words(fact.name), name | words(control.beside)) == 1
            if (control.opens or control.informal) and fact not in self._filler.given and is_named:
                return 0.7
        return 0

    def _urge_to_finish(self, control: Control) -> float:
        """How strongly a control calls for being pressed, because it completes what was begun."""
        name, begun = own_words(control), self._begun
        if control.kind == "tick" or self._scent.is_risky(control):
            return 0
        if (
            self._has_unsaved_choice
            and control.kind == "button"
            and name & vocabulary.SAVING - vocabulary.ADDING
        ):
            return 0.5
        sought = words(self._filler.sought)
        if self._has_searched and sought and sought <= name and not control.submits and not control.region:
            return 0.4
        if begun is None or begun.control is None or not self._is_fresh(control):
            return 0
        if begun.action == "type":
            # It is a suggestion, or a result that came as the words were typed.
            return 1.2 if words(begun.text) and words(begun.text) <= name and not control.submits else 0
        action = own_words(begun.control) & vocabulary.ACTIONS
        repeats_action = control.kind == "button" and not control.family and overlap(action, name) >= 0.7
        if control.row and begun.control.row and control.row[:12] != begun.control.row[:12]:
            return 0
        if name & vocabulary.AGREEING and len(name) <= 5 and not control.region:
            return 1.2 if action or control.floats or "yes" in name else 0.35
        if begun.control.submits and name & vocabulary.ONWARD and control.kind == "button":
            return 0.5
        return 0.6 if repeats_action else 0

    def _curiosity(self, move: Move) -> float:
        """What is worth a look when no label fits: the navigation first, and what a good move led to."""
        control, lead = move.control, self._leads.of(move, self._sight)
        assert control and lead.parent
        name = own_words(control)
        changes = (
            control.kind == "tick"
            or control.submits
            or (control.kind == "button" and (name & vocabulary.CHANGING or control.family))
        )
        if self._scent.does_as_wanted(control) and not control.is_in_rows:
            return 0.1 + 0.2 * lead.parent.scent
        if changes and not control.folded:
            return -0.08
        if control.region == "navigation":
            curiosity = 0.16
        elif control.folded or control.opens:
            curiosity = 0.13
        else:
            curiosity = 0 if control.region == "footer" else 0.08
        path = urlsplit(control.address).path
        is_plain_page = "#" not in control.address and "?" not in control.address
        if _FILE.search(path) or (is_plain_page and path == "/"):
            curiosity -= 0.12
        if len(words(control.name)) <= 3 and may_hold(name, self._scent.wanted):
            curiosity += 0.15
        # After a few fruitless tries in one place, people look elsewhere.
        tried_here = sum(bool(other.tries) and other.scent < STRONG_SCENT for other in lead.parent.behind)
        is_first_screen = lead.parent.parent is None
        return curiosity + 0.2 * lead.parent.scent - (0 if is_first_screen else 0.03 + 0.03 * tried_here)

    def _leaning(self, control: Control, is_blocked: bool) -> float:
        """What a persona thinks of a control, whatever it wants."""
        name = own_words(control)
        leaning = -0.12 * self._tried_families[control.family] if control.family else 0.0
        is_way_out = control.floats and is_blocked and not self._begun
        if is_way_out and name & (vocabulary.DISMISSING | _REFUSING):
            leaning += 0.2
        elif self._scent.is_risky(control):
            leaning -= 0.6
        elif name & vocabulary.ONWARD and control.kind != "tick":
            leaning += 0.15
        if control.address:
            leads_to = place_of(control.address)
            if leads_to != place_of(self._sight.address):
                leaning -= 0.04 * (leads_to in self._visited) + 0.3 * bool(self._step_visits[leads_to])
            else:
                fragment = urldefrag(control.address).fragment
                leaning -= 0.9 if not fragment or fragment.startswith(("/", "!")) else 0.05
        is_unwanted = bool(self._scent.wanted & words("disable untick uncheck unsubscribe stop hide"))
        if (
            control.current
            or control.names_heading
            or (control.kind == "tick" and (control.value == "true") != is_unwanted)
        ):
            leaning -= 0.3
        if control.key in self._filler.filled:
            leaning -= 0.6
        return leaning - 0.04 * control.informal - 0.1 * control.guessed

    def _ways_out(self, in_view: dict[Lead, Scored]) -> Iterator[Scored]:
        sight = self._sight
        if sight.can_go_back:
            left = [
                lead.promise(in_view) - 0.03 * distance
                for distance, leads in enumerate(reversed(self._trail[-4:]), 1)
                for lead in leads
                if lead not in in_view
            ]
            # Whoever came here for a reason looks around before leaving.
            pull = min(max([0.0, *left]), 0.2 if self._begun else MOST_PULL)
            yield 0.8 if sight.status >= 400 else pull, Move("back")
        covered = [self._scent.of(control) for control in sight.controls if control.covered]
        if covered:
            yield 0.3 * max(covered) - 0.05, Move("press", text="Escape")
        if sight.can_scroll:
            yield 0.06, Move("scroll")
        yield -0.3, Move("wait")


def _letdown(move: Move, changed: bool | None, before: Sight, after: Sight) -> float:
    """How much a move's score falls once it is tried."""
    control = move.control
    if move.action == "type" or move.fact or after.status >= 400:
        return 0.6
    # A wizard's "Next" brings up other fields each time, and is wanted again.
    fields = [
        {c.key for c in sight.controls if c.kind in ("field", "select", "tick")} for sight in (before, after)
    ]
    has_sent_form = control and control.submits and fields[0] == fields[1]
    if changed is False or has_sent_form:
        return 0.45
    # A link or a menu is wanted again only for what lies behind it.
    has_moved = place_of(after.address) != place_of(before.address)
    if has_moved or (control and (control.opens or control.folded)):
        return max(0.45, move.scent + 0.1)
    is_repeatable = after.look == before.look or (control and own_words(control) & vocabulary.ONWARD)
    return 0.15 if is_repeatable and move.scent >= STRONG_SCENT else 0.3


def _cost(move: Move, is_progress: bool, has_moved: bool) -> float:
    """How much of its patience a persona spends on a move."""
    if is_progress and move.action in ("type", "select") and move.scent >= STRONG_SCENT:
        return 0
    if move.action in ("hover", "back", "scroll") or (is_progress and move.scent >= STRONG_SCENT):
        return 0.4
    if is_progress and move.control and (has_moved or move.control.region):
        return 0.6
    return 3 if move.action == "wait" and not is_progress else 1
