"""Fills in forms for one step of a goal: which field comes next, and when and how to send it."""

from collections.abc import Iterator, Sequence

from reviewer.sessions.walk import forms, vocabulary
from reviewer.sessions.walk.goals import Fact, Step
from reviewer.sessions.walk.quotations import Quotations
from reviewer.sessions.walk.scent import STRONG_SCENT, Scent, own_words
from reviewer.sessions.walk.sight import Control, Move, Scored, Sight
from reviewer.sessions.walk.vocabulary import words

# Scores on the scale of scent, where 1 is a perfect label. A form that is begun is finished first.
_NEXT_FACT = 2.2
_NEXT_BLANK = 2.1
_WRONG_FORM = -0.7
_WRITING = vocabulary.ADDING | words(
    "write enter type fill send post comment reply register signup login ask"
)
_SENDING = vocabulary.SAVING | vocabulary.ONWARD | vocabulary.AGREEING | vocabulary.SEARCHING | words("go")
_NOT_YET = words("preview draft another test cancel reset")


class FormFiller:
    """`given` holds the facts that a field has taken, and `filled` the controls set since the last send."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self.quotations = Quotations(step.want)
        self.has_values = bool(step.facts or self.quotations.values)
        wanted = words(vocabulary.plainly(step.want))
        self._only_adds = bool(wanted & vocabulary.ADDING) and not wanted & vocabulary.EDITING
        self._only_changes = (
            bool(wanted & (vocabulary.EDITING | vocabulary.DELETING)) and not wanted & _WRITING
        )
        self.given: set[Fact] = set()
        self.filled: set[str] = set()
        # The last move into a form that has not been sent since, and the move that last sent one.
        self._unsent: Move | None = None
        self._sent: Move | None = None
        self._chosen: set[str] = set()
        self._refused: set[str] = set()
        self._deaf_to_enter: set[str] = set()
        # The fields that the wanted action brought up, and the last words that were searched for.
        self.summoned: set[str] = set()
        self.sought = ""

    @property
    def is_writing(self) -> bool:
        """Something was typed, and has not been sent."""
        return self._unsent is not None and self._unsent.action == "type"

    def learn(self, move: Move, changed: bool | None, has_left_page: bool) -> None:
        """Take in what a move did."""
        control, self._sent = move.control, None
        if move.fact and changed:
            self.given.add(move.fact)
        if move.action == "select" and not move.fact:
            self._chosen.add(move.text)
        elif has_left_page:
            self._chosen.clear()
        if control and move.action == "press" and not changed:
            self._deaf_to_enter.add(control.key)
        if control and move.action == "type" and changed and forms.is_search(control):
            self.sought = move.text
        if control and not has_left_page and (move.action in ("type", "select") or control.kind == "tick"):
            self.filled.add(control.key)
            # Ticking a row of a list begins no form.
            if control.group and (changed or move.fact) and not control.is_in_rows:
                self._unsent = move
        elif has_left_page or (control and _sends(move, changed)):
            self._sent = (
                move
                if move.scent >= STRONG_SCENT and (control and (control.submits or move.action == "press"))
                else None
            )
            self._unsent = None
            self.filled.clear()

    def moves(self, sight: Sight, scent: Scent, impatience: float) -> Iterator[Scored]:
        """Offer the next move in each form on the page. `impatience` adds to an unasked search."""
        controls = [control for control in sight.controls if control.usable]
        self._reopen_if_refused(sight, controls)
        open_group = self._group_of(self._unsent, sight.controls)
        is_loose = bool(
            self._unsent and self._unsent.fact and self._unsent.control and not self._unsent.control.in_form
        )
        placed = forms.place_facts(self._step.facts, controls)
        unplaced = [fact for fact in self._step.facts if all(move.fact != fact for move in placed)]
        for group in dict.fromkeys(control.group for control in controls if control.group):
            members = [control for control in controls if control.group == group]
            facts = [move for move in placed if move.control and move.control.group == group]
            # How well the form as a whole fits the want is told by the buttons that send it.
            fit = max(
                (scent.of(button) for button in forms.senders(members) if not scent.is_risky(button)),
                default=0,
            )
            if forms.is_for_something_else(forms.senders(members), scent.wanted):
                fit = _WRONG_FORM
            is_open = group == open_group
            untouched = [
                c for c in members if c.key not in self.filled and c.kind in ("field", "select", "tick")
            ]
            waiting = [move for move in facts if not forms.is_filled(move) and move.control in untouched]
            if waiting:
                share = len({move.fact for move in facts}) / len(self._step.facts)
                is_stray = all(move.control and forms.is_search(move.control) for move in facts) and share < 1
                # Fields that are in no form may all be parts of one editor.
                goes_on = is_open or (
                    is_loose and not members[0].in_form and waiting[0].fact not in self.given
                )
                # Something new is not made by writing over what is there.
                is_stray = is_stray or (self._only_adds and all(self._holds_other(move) for move in facts))
                yield _NEXT_FACT if goes_on else 0.3 + 0.7 * share + 0.6 * fit - 0.9 * is_stray, waiting[0]
                continue
            if not placed and fit >= STRONG_SCENT and any(map(forms.is_secret, unplaced)):
                # The fields for a password may show only once that way of logging in is chosen.
                yield from ((fit + 0.3, move) for move in forms.ways_to_log_in(untouched))
            free = [c for c in untouched if all(c != move.control for move in facts)]
            quoted = self.quotations.moves(free, scent, fit, self.given if is_open else (), self.summoned)
            if is_open:
                yield from (
                    (_NEXT_BLANK + score / 20, move) for score, move in quoted if score >= STRONG_SCENT
                )
                yield from self._finishing(free, members, unplaced, scent, fit)
            else:
                yield from quoted
                yield from self._beginning(free, unplaced, scent, fit, impatience)
            if is_open or facts:
                is_barred = any(control.avoided and control.group == group for control in sight.controls)
                yield from self._ways_to_send(members, controls, scent, is_open, is_barred)

    def _group_of(self, move: Move | None, controls: Sequence[Control]) -> int | None:
        """Find a move's form on the page as it is now, where it may have another number."""
        if move is None or move.control is None:
            return None
        return next((c.group for c in controls if c.key == move.control.key), move.control.group)

    def _reopen_if_refused(self, sight: Sight, controls: Sequence[Control]) -> None:
        """A form that is still there with an error, or with a gap that must be filled, isn't done with."""
        sent = self._sent
        if not sent or not sent.control or sent.key in self._refused:
            return
        group = next((c.group for c in controls if c.key == sent.control.key), None)
        fields = [c for c in controls if c.group == group and c.kind in ("field", "select", "tick")]
        has_gap = any(c.required and c.value in ("", "false") for c in fields)
        is_kept = not self.has_values or any(c.value == fact.value for c in fields for fact in self.given)
        if (has_gap and (is_kept or not self.given)) or (sight.shows_error and is_kept and fields):
            self._refused.add(sent.key)
            self._unsent = sent

    def _spare(self, unplaced: Sequence[Fact], control: Control) -> Fact | None:
        """A fact that no field names, and that this one could take."""
        if (
            control.type not in ("text", "textarea", "search", "number", "url", "email")
            or (control.value and not self._opens_editor(control))
            or control.read_only
        ):
            return None
        spare = (fact for fact in unplaced if fact not in self.given and not forms.is_secret(fact))
        return next(
            (
                fact
                for fact in spare
                if forms.can_hold(control, fact.value) and forms.suits(control, fact.value)
            ),
            None,
        )

    def _holds_other(self, move: Move) -> bool:
        field = move.control
        return bool(field and field.kind == "field" and field.value and field.key not in self.summoned)

    def _opens_editor(self, control: Control) -> bool:
        """Tell whether the wanted action put the cursor in this field, whose text is then only a default."""
        return control.focused and control.key in self.summoned

    def _beginning(
        self, blanks: Sequence[Control], unplaced: Sequence[Fact], scent: Scent, fit: float, impatience: float
    ) -> Iterator[Scored]:
        """Begin a form that no fact names: with a fact that is left over, or with something made up."""
        if any(map(forms.is_secret, unplaced)):
            return
        is_searching = bool(scent.wanted & vocabulary.SEARCHING)
        for control in blanks:
            if control.kind != "field" or (forms.is_optional(control) and scent.of(control) < STRONG_SCENT):
                continue
            own = scent.of(control)
            if control.dictated and control.key in self.summoned and scent.wanted & vocabulary.DELETING:
                yield _NEXT_BLANK, Move("type", control, control.dictated, scent=1)
            elif spare := self._spare(unplaced, control):
                if forms.is_search(control) and not is_searching:
                    yield 0.02, forms.fill(control, spare)._replace(scent=0)
                elif self.quotations.values:
                    continue
                elif self._opens_editor(control) and len(blanks) == 1:
                    yield 1.6, forms.fill(control, spare)
                else:
                    room = min(len(blanks) / len(unplaced), 1)
                    welcome = 0.25 + 0.2 * (control.key in self.summoned)
                    yield room * (welcome + 0.5 * max(own, fit) + 0.3 * fit), forms.fill(control, spare)
            elif self.has_values:
                continue
            elif forms.is_search(control):
                if not control.value and (sought := self.quotations.sought_words(3 if is_searching else 1)):
                    eagerness = max(own, fit, 0.45) + 0.15 if is_searching else 0.1 + impatience
                    yield (
                        eagerness - 0.1 * bool(self.sought),
                        Move("type", control, sought, scent=STRONG_SCENT),
                    )
            elif (made_up := forms.make_up(control)) and (max(own, fit) >= STRONG_SCENT or not scent.wanted):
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
        """Finish the open form: choose what the want asks for, and fill what must not stay empty."""
        unsent = self._unsent
        assert unsent
        if unsent.scent < STRONG_SCENT and unsent.action != "type":
            return
        has_choice = any(control.type == "radio" and control.value == "true" for control in members)
        for control in blanks:
            own = scent.of(control)
            if (
                control.kind == "tick"
                and control.value != "true"
                and self.quotations.names(control.name)
                and not control.family
            ):
                yield 1.5 + own, Move("click", control, scent=max(own, STRONG_SCENT))
            for option in control.options:
                if option != control.value and option not in self._chosen and self.quotations.names(option):
                    yield 1.5 + scent.of_text(option), Move("select", control, option, scent=1)
        # A password goes with a name, whatever its field is called.
        has_password = any(control.type == "password" for control in members)
        invents = not self.has_values and not self._only_changes and fit >= STRONG_SCENT
        # After the last form of a task, there is nowhere else to put what one knows.
        button_words = [own_words(button) for button in forms.senders(members)]
        is_last = any(name & vocabulary.SAVING for name in button_words) and not any(
            name & vocabulary.ONWARD and "save" not in name for name in button_words
        )
        for control in sorted(
            blanks, key=lambda c: not (c.required or "*" in c.name) and c.type != "textarea"
        ):
            is_required = control.required or "*" in control.name
            is_usual = (
                control.kind == "field" and not forms.is_optional(control) and not forms.is_search(control)
            )
            # A password that nobody asked to change is left alone.
            is_usual = is_usual and not (control.type == "password" and self.has_values)
            spare = self._spare(unplaced, control)
            if spare and (
                is_required
                or (is_usual and (self._refused or has_password or is_last or control.type == "textarea"))
            ):
                yield _NEXT_BLANK, forms.fill(control, spare)
                return
            is_tried_harder = bool(self._refused) and (is_usual or control.kind == "select")
            is_needed = is_required or is_tried_harder or (is_usual and invents)
            if (
                is_needed
                and not (control.type == "radio" and has_choice)
                and (made_up := forms.make_up(control))
            ):
                yield _NEXT_BLANK, made_up._replace(scent=STRONG_SCENT)
                return

    def _ways_to_send(
        self,
        members: Sequence[Control],
        controls: Sequence[Control],
        scent: Scent,
        is_open: bool,
        is_barred: bool,
    ) -> Iterator[Scored]:
        unsent = self._unsent if is_open else None
        if unsent is None:
            urge = 0.2
        elif unsent.fact or (unsent.action != "select" and unsent.control and unsent.control.kind != "tick"):
            urge = 1.0
        else:
            urge = max(0.45, 0.9 * unsent.scent) if unsent.scent >= STRONG_SCENT else -0.3
        senders = [button for button in forms.senders(members) if not scent.is_risky(button)]
        if unsent and unsent.control and forms.is_search(unsent.control) and not unsent.control.in_form:
            senders = [button for button in senders if not own_words(button) & vocabulary.CHANGING]
        for place, button in enumerate(senders):
            own, name = scent.of(button), own_words(button)
            is_main = (
                0.15 * (place == 0)
                + 0.25 * bool(name & vocabulary.SAVING)
                - 0.4 * bool(name & _NOT_YET - scent.wanted and len(senders) > 1)
                - 0.3 * bool("save" in name and name & vocabulary.ONWARD)
            )
            # A button that only stands after the fields, such as an editor's "Bold", may send nothing.
            if not button.submits and button.name and not own and not name & _SENDING:
                is_main -= 0.3
            yield urge + 0.1 + is_main + 0.4 * own, Move("click", button, scent=max(own, STRONG_SCENT))
        if unsent is None or unsent.control is None:
            return
        field = next((control for control in members if control.key == unsent.control.key), None)
        # An editor may have its Save button in a toolbar, far from its fields.
        is_search = forms.is_search(unsent.control)
        if not is_search and not any(
            button.submits or own_words(button) & vocabulary.SAVING for button in senders
        ):
            for button in controls:
                is_named = button.name or button.tip or button.icon
                saves = is_named and own_words(button) & vocabulary.SAVING - vocabulary.ADDING
                follows = button.number > (field or unsent.control).number and not button.group
                adds = follows and scent.does_as_wanted(button)
                if (
                    button.kind == "button"
                    and (saves or (adds and not button.region))
                    and not scent.is_risky(button)
                ):
                    distance = abs(button.number - (field or unsent.control).number)
                    is_aside = button.region or button.family or len(own_words(button)) > 3
                    score = urge + 0.2 - min(0.01 * distance, 0.2) - 0.25 * bool(is_aside)
                    yield score, Move("click", button, scent=STRONG_SCENT)
        # Enter sends the form too, and so could press a button that is to be avoided.
        takes_enter = field and field.kind == "field" and field.type != "textarea"
        if takes_enter and unsent.control.key not in self._deaf_to_enter and not is_barred:
            has_button = any(
                button.submits or scent.of(button) or own_words(button) & vocabulary.SAVING
                for button in senders
            )
            yield 0.4 if has_button else urge + 0.35, Move("press", field, "Enter", scent=STRONG_SCENT)


def _sends(move: Move, changed: bool | None) -> bool:
    control = move.control
    if move.action == "press":
        return bool(changed)
    if control and "preview" in own_words(control):
        return False
    return (
        move.action == "click"
        and control is not None
        and (
            control.submits
            or (
                not control.opens
                and bool(own_words(control) & (vocabulary.SAVING | vocabulary.RISKY) or control.group)
            )
        )
    )
