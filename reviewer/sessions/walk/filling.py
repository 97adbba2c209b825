"""Fills in forms for one step of a goal: which field comes next, and when and how to send it."""

import re
from collections.abc import Iterator, Sequence

from reviewer.sessions.walk import forms
from reviewer.sessions.walk.goals import Fact, Step
from reviewer.sessions.walk.scent import STRONG_SCENT, Scent, words
from reviewer.sessions.walk.sight import Control, Move, Scored, Sight

# Scores on the scale of scent, where 1 is a perfect label. A form that is begun is finished first.
_NEXT_FACT = 1.8
_NEXT_BLANK = 1.7
_WRITING = words("add new create write enter type fill search send post comment register signup login ask")
_QUOTATION = re.compile(r"[\"“]([^\"”]+)[\"”]|(?<!\w)'([^']+)'(?!\w)")


class FormFiller:
    """`given` holds the facts that a field has taken, and `filled` the controls set since the last send."""

    def __init__(self, step: Step) -> None:
        self._step = step
        quoted = tuple(Fact("", "".join(found)) for found in _QUOTATION.findall(step.want))
        self._facts = step.facts or quoted
        self.given: set[Fact] = set()
        self.filled: set[str] = set()
        # The last move into a form that has not been sent since.
        self._unsent: Move | None = None

    def learn(self, move: Move, changed: bool | None, has_left_page: bool) -> None:
        """Take in what a move did."""
        control = move.control
        if move.fact and changed:
            self.given.add(move.fact)
        if control and not has_left_page and (move.action in ("type", "select") or control.kind == "tick"):
            self.filled.add(control.key)
            if control.group and (changed or move.fact):
                self._unsent = move
        elif has_left_page or (control and control.group == self._open_group and _sends(move)):
            self._unsent = None
            self.filled.clear()

    def moves(self, sight: Sight, scent: Scent) -> Iterator[Scored]:
        """Offer the next move in each form on the page."""
        controls = [control for control in sight.controls if control.usable]
        placed = forms.place_facts(self._step.facts, controls)
        unplaced = [fact for fact in self._facts if all(move.fact != fact for move in placed)]
        for group in dict.fromkeys(control.group for control in controls if control.group):
            members = [control for control in controls if control.group == group]
            facts = [move for move in placed if move.control and move.control.group == group]
            # How well the form as a whole fits the want is told by the buttons that send it.
            fit = max(map(scent.of, forms.senders(members)), default=0)
            is_open = group == self._open_group
            waiting = [move for move in facts if not forms.is_filled(move) and self._is_untouched(move)]
            if waiting:
                share = len({move.fact for move in facts}) / len(self._step.facts)
                yield _NEXT_FACT if is_open else 0.55 + 0.35 * share + 0.6 * fit, waiting[0]
                continue
            blanks = [
                c for c in members if c.key not in self.filled and c.kind in ("field", "select", "tick")
            ]
            if is_open:
                yield from self._finishing(blanks, members, unplaced, scent, fit)
            else:
                yield from self._beginning(blanks, unplaced, scent, fit)
            if is_open or facts:
                is_barred = any(control.avoided and control.group == group for control in sight.controls)
                yield from self._ways_to_send(members, scent, is_barred)

    @property
    def _open_group(self) -> int | None:
        return self._unsent.control.group if self._unsent and self._unsent.control else None

    def _is_untouched(self, move: Move) -> bool:
        return move.control is not None and move.control.key not in self.filled

    def _is_in_earnest(self) -> bool:
        """Whether the open form was filled for a reason, and not just while looking around."""
        unsent = self._unsent
        return unsent is not None and (unsent.scent >= STRONG_SCENT or unsent.action == "type")

    def _spare(self, unplaced: Sequence[Fact], control: Control) -> Fact | None:
        """A fact that no field names, and that this one could take."""
        if control.type not in ("text", "textarea", "search") or control.value or control.read_only:
            return None
        return next((fact for fact in unplaced if fact not in self.given and not forms.is_secret(fact)), None)

    def _beginning(
        self, blanks: Sequence[Control], unplaced: Sequence[Fact], scent: Scent, fit: float
    ) -> Iterator[Scored]:
        """Begin a form that no fact names: with a fact that is left over, or with something made up."""
        if any(map(forms.is_secret, unplaced)):
            return
        for control in blanks:
            if control.kind != "field" or (forms.is_optional(control) and scent.of(control) < STRONG_SCENT):
                continue
            own = scent.of(control)
            if spare := self._spare(unplaced, control):
                eagerness = 0.2 if forms.is_search(control) else 0.5
                yield eagerness + 0.6 * max(own, fit) + 0.4 * bool(fit), forms.fill(control, spare)
            elif not self._facts and (made_up := forms.make_up(control, self._search_words())):
                if not scent.wanted & _WRITING and own < 0.6:
                    own = 0
                # It comes before its own button, which there is no use pressing yet.
                eagerness = max(own, fit + 0.35 if fit >= STRONG_SCENT else fit)
                yield eagerness - 0.1, made_up._replace(scent=max(own, fit))

    def _finishing(
        self,
        blanks: Sequence[Control],
        members: Sequence[Control],
        unplaced: Sequence[Fact],
        scent: Scent,
        fit: float,
    ) -> Iterator[Scored]:
        """Finish the open form: tick what the want asks for, and fill what must not stay empty."""
        has_choice = any(control.type == "radio" and control.value == "true" for control in members)
        for control in blanks:
            own = scent.of(control)
            if control.kind == "tick" and own >= STRONG_SCENT and control.value != "true":
                yield 1.5 + own, Move("click", control, scent=own)
            is_required = control.required or control.name.endswith("*")
            if is_required and (spare := self._spare(unplaced, control)):
                yield _NEXT_BLANK, forms.fill(control, spare)
                return
            is_usual = control.kind == "field" and not forms.is_optional(control)
            is_needed = is_required or (is_usual and not self._facts and fit >= STRONG_SCENT)
            if not is_needed or not self._is_in_earnest() or (control.type == "radio" and has_choice):
                continue
            if made_up := forms.make_up(control, self._search_words()):
                yield _NEXT_BLANK, made_up._replace(scent=STRONG_SCENT)
                return

    def _search_words(self) -> str:
        asked = re.sub(r"(?i)^.*?\b(search for|look for|look up|search|find)\b", "", self._step.want)
        return " ".join(word for word in asked.split() if words(word)) or "test"

    def _ways_to_send(self, members: Sequence[Control], scent: Scent, is_barred: bool) -> Iterator[Scored]:
        unsent = self._unsent if members[0].group == self._open_group else None
        if unsent is None:
            urge = 0.6
        elif unsent.fact or unsent.action == "type":
            urge = 1.0
        else:
            urge = 0.25 if self._is_in_earnest() else -0.2
        senders = [button for button in forms.senders(members) if not scent.is_risky(button)]
        for place, button in enumerate(senders):
            own = scent.of(button)
            is_main = 0.3 if place == 0 else 0
            yield urge + is_main + 0.6 * own, Move("click", button, scent=max(own, STRONG_SCENT))
        last_key = unsent.control.key if unsent and unsent.control else None
        field = next((control for control in members if control.key == last_key), None)
        # Enter sends the form too, and so could press a button that is to be avoided.
        if field and field.kind == "field" and not is_barred:
            yield 0.4 if senders else urge + 0.3, Move("press", field, "Enter", scent=STRONG_SCENT)


def _sends(move: Move) -> bool:
    return move.action == "press" or (
        move.action == "click" and bool(move.control and not move.control.opens)
    )
