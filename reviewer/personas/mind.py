"""A persona's choices by information scent: what it tries, what it remembers, and when it gives up.

Every move gets a score. The persona takes them in the order of score plus seeded Gumbel noise, which is
a softmax, and the first that the mouse can reach is done.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Protocol
from urllib.parse import urldefrag

from reviewer.personas import forms
from reviewer.personas.goals import Fact, Step, plain_page
from reviewer.personas.people import Persona, draw
from reviewer.personas.scent import DISMISSING, ONWARD, RISKY, Scent, overlap, own_words, words
from reviewer.personas.sight import Control, Move, Sight

STRONG_SCENT = 0.35
Scored = tuple[float, Move]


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
        quotations = re.findall(r"[\"“]([^\"”]+)[\"”]|(?<!\w)'([^']+)'(?!\w)", step.want)
        self._facts = step.facts or tuple(Fact("", "".join(found)) for found in quotations)
        self._frustration = 0.0
        # How far each move on each page has fallen in the persona's eyes.
        self._tried: Counter[tuple[str, str]] = Counter()
        self._tried_in: set[tuple[int, str]] = set()
        self._given: set[Fact] = set()
        self._visits = Counter(dict.fromkeys(self._visits, 1))
        self._step_visits: Counter[str] = Counter()
        # The last move into a form that has not been sent since, and the controls filled on this page.
        self._unsent: Move | None = None
        self._filled: set[str] = set()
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
        for score, move in (*self._presses(usable), *self._form_moves(usable), *self._ways_out(sight)):
            if move.key not in best or score > best[move.key][0]:
                best[move.key] = score, move

        scores = {}
        for key, (score, _) in best.items():
            # Where a move was tried and the page looked just as now, it would only do the same again.
            repeated = 0.5 if (sight.look, key) in self._tried_in else 0
            scores[key] = score - self._tried[page, key] / 100 - repeated
        self._left_behind[page] = scores

        def appeal(key: str) -> float:
            noise = -math.log(-math.log(draw(self._persona.name, self._choices, key)))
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
        page, control = _place(before.address), move.control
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
        if control and not has_moved and (move.action in ("type", "select") or control.kind == "tick"):
            self._filled.add(control.key)
            if control.group and (changed or move.fact):
                self._unsent = move
        elif has_moved or (control and control.group == self._open_group and _sends(move)):
            self._unsent = None
            self._filled.clear()
        if has_moved:
            self._visits[_place(after.address)] += 1
            self._step_visits[_place(after.address)] += 1
        if move.fact and changed:
            self._given.add(move.fact)
        self._frustration += _cost(move, is_first and bool(changed))

    @property
    def _open_group(self) -> int | None:
        """The form that has been filled in and not yet sent."""
        return self._unsent.control.group if self._unsent and self._unsent.control else None

    def _presses(self, controls: Sequence[Control]) -> Iterator[Scored]:
        is_blocked = any(control.covered for control in self._sight.controls)
        for control in controls:
            scent = self._scent.of(control)
            if control.kind == "hover":
                yield 0.8 * scent - 0.02, Move("hover", control, scent=scent)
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
            if control.opens and fact not in self._given and overlap(words(fact.name), name) == 1:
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
        risks = name & RISKY
        if risks and not overlap(risks, self._scent.wanted):
            leaning -= 0.45
        if control.address:
            leads_to = _place(control.address)
            leaning -= 0.04 * bool(self._visits[leads_to]) + 0.25 * self._step_visits[leads_to]
            if leads_to == _place(self._sight.address):
                leaning -= 0.6 if urldefrag(control.address).fragment in ("", "/") else 0.1
        if control.current or control.value == "true":
            leaning -= 0.3
        if control.key in self._filled:
            leaning -= 0.6
        if control.informal or control.kind == "tick":
            leaning -= 0.04
        return leaning

    def _form_moves(self, controls: Sequence[Control]) -> Iterator[Scored]:
        placed = forms.place_facts(self._step.facts, controls)
        for group in dict.fromkeys(control.group for control in controls if control.group):
            members = [control for control in controls if control.group == group]
            facts = [move for move in placed if move.control in members]
            buttons = [control for control in members if control.kind == "button"]
            fit = max((self._scent.of(control) for control in buttons), default=0)
            is_open = group == self._open_group
            waiting = [move for move in facts if not forms.is_filled(move) and self._is_untouched(move)]
            if waiting:
                share = len({move.fact for move in facts}) / len(self._step.facts)
                yield 1.8 if is_open else 0.55 + 0.35 * share + 0.6 * fit, waiting[0]
                continue
            unplaced = [fact for fact in self._facts if all(move.fact != fact for move in placed)]
            blanks = list(self._blanks(members, unplaced, is_open, fit))
            yield from blanks
            if is_open or (facts and not blanks):
                yield from self._ways_to_send(members, is_open)

    def _is_untouched(self, move: Move) -> bool:
        return move.control is not None and move.control.key not in self._filled

    def _blanks(
        self, members: Sequence[Control], unplaced: Sequence[Fact], is_open: bool, fit: float
    ) -> Iterator[Scored]:
        """Fill what no fact names: with a fact that is left over, or with something made up."""
        spare = [fact for fact in unplaced if fact not in self._given and not forms.is_secret(fact)]
        if any(map(forms.is_secret, unplaced)) and not is_open:
            spare = []
        has_choice = any(control.type == "radio" and control.value == "true" for control in members)
        for control in members:
            if control.key in self._filled or control.kind not in ("field", "select", "tick"):
                continue
            scent = self._scent.of(control)
            if control.kind == "tick" and is_open and scent >= STRONG_SCENT and control.value != "true":
                yield 1.5 + scent, Move("click", control, scent=scent)
            is_needed = control.required or control.name.endswith("*")
            takes_text = control.kind == "field" and control.type in ("text", "textarea", "search")
            if spare and takes_text and not control.value and not control.read_only:
                if not is_open:
                    eagerness = 0.2 if forms.is_search(control) else 0.5
                    yield eagerness + 0.6 * max(scent, fit) + 0.4 * bool(fit), forms.fill(control, spare[0])
                    return
                if is_needed:
                    yield 1.7, forms.fill(control, spare[0])
                    return
            made_up = forms.make_up(control, self._search_words())
            if made_up is None or (control.type == "radio" and has_choice):
                continue
            is_wanted = not self._facts and control.kind == "field"
            if is_open and self._is_in_earnest() and (is_needed or (is_wanted and fit >= STRONG_SCENT)):
                yield 1.7, made_up._replace(scent=STRONG_SCENT)
                return
            if is_wanted and not is_open:
                yield max(scent, 1.3 * fit) - 0.03, made_up._replace(scent=max(scent, fit))

    def _search_words(self) -> str:
        asked = re.sub(r"(?i)^.*?\b(search for|look for|look up|search|find)\b", "", self._step.want)
        return " ".join(word for word in asked.split() if words(word)) or "test"

    def _is_in_earnest(self) -> bool:
        """Whether the open form was filled for a reason, and not just while looking around."""
        return self._unsent is not None and (
            self._unsent.scent >= STRONG_SCENT or self._unsent.action == "type"
        )

    def _ways_to_send(self, members: Sequence[Control], is_open: bool) -> Iterator[Scored]:
        urge = 0.6
        if is_open and self._unsent and not self._unsent.fact and self._unsent.action != "type":
            urge = 0.25 if self._is_in_earnest() else -0.2
        elif is_open:
            urge = 1.0
        buttons = [control for control in members if control.kind == "button" and not control.informal]
        safe = [button for button in buttons if self._leaning(button, False) > -0.2]
        senders = [button for button in safe if button.submits]
        if not senders:
            fields = [control.number for control in members if control.kind in ("field", "select")]
            senders = [button for button in safe if button.number > max(fields, default=-1)]
        for place, button in enumerate(senders):
            scent = self._scent.of(button)
            is_main = 0.3 if place == 0 else 0
            yield urge + is_main + 0.5 * scent, Move("click", button, scent=max(scent, STRONG_SCENT))
        last = self._unsent.control if is_open and self._unsent else None
        field = next((control for control in members if last and control.key == last.key), None)
        # Enter sends the form, and so would press a button that is to be avoided.
        is_barred = any(c.avoided and field and c.group == field.group for c in self._sight.controls)
        if field and field.kind == "field" and not is_barred:
            yield 0.4 if senders else urge + 0.3, Move("press", field, "Enter", scent=STRONG_SCENT)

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


def _sends(move: Move) -> bool:
    return move.action == "press" or (
        move.action == "click" and bool(move.control and not move.control.opens)
    )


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
    return 1
