"""What a persona keeps in mind during one step of its goal, and how each move changes that."""

from collections import Counter

from reviewer.sessions.walk import vocabulary
from reviewer.sessions.walk.filling import FormFiller
from reviewer.sessions.walk.goals import Step
from reviewer.sessions.walk.leads import Lead, Leads, place_of
from reviewer.sessions.walk.scent import STRONG_SCENT, Scent, is_menu, own_words
from reviewer.sessions.walk.sight import Control, Move, Sight


class Memory:
    """`visited` holds the places of the whole session, and `own_name` the words that it logged in with.

    `earlier` is the want of the step before this one.
    """

    def __init__(self, step: Step, earlier: str, visited: set[str], own_name: frozenset[str]) -> None:
        self.step = step
        self.visited = visited
        self.own_name = own_name
        self.filler = FormFiller(step)
        self.frustration = 0.0
        self.leads = Leads()
        # Each move that was made, with the look of the page at the time.
        self.tried_in: set[tuple[int, str]] = set()
        self.tried_families: Counter[str] = Counter()
        self.step_visits: Counter[str] = Counter()
        # The leads of each page that going back would return to.
        self.trail: list[list[Lead]] = []
        self.in_view: list[Lead] = []
        self._last: Move | None = None
        # The last move if it was made for a reason and worked, and the controls from before it.
        self.begun: Move | None = None
        self._known_before: set[str] = set()
        self._showed_nothing = False
        self.has_unsaved_choice = False
        self.has_picked_row = False
        self.has_searched = False
        self.set_menus: set[str] = set()
        # After "Open the ticket", the word "ticket" in "Close the ticket" leads nowhere.
        self.things_met = vocabulary.things_at_hand(step.want, earlier)
        self.leads.last.followed.update(dict.fromkeys(self.things_met, 3))
        self._has_subject = bool(self.things_met) or vocabulary.is_about_this(step.want)
        # The words that tell the row of the thing from the other rows of a list.
        self.row_names = vocabulary.proper_names(step.want)
        if self._has_subject and not self.row_names:
            said = vocabulary.words(f"{earlier} {step.want}")
            self.row_names = said - self.things_met - vocabulary.ACTIONS - vocabulary.VAGUE

    @property
    def is_at_subject(self) -> bool:
        """The want is about the thing that was open when the step began, and that page is still showing."""
        return self._has_subject and not self.trail

    def arrive(self, sight: Sight) -> Scent:
        """Note the page that is showing, and return its scent."""
        place = place_of(sight.address)
        self.visited.add(place)
        self.step_visits[place] = self.step_visits[place] or 1
        quotations = self.filler.quotations
        done = vocabulary.SEARCHING if self.has_searched else frozenset()
        return Scent(
            quotations.aim, sight, quotations.new_values, self.things_met, done, bool(self.step.facts)
        )

    def notice(self, in_view: list[Lead]) -> None:
        """Take in which leads the last move left in view."""
        last, earlier, self.in_view = self._last, self.in_view, in_view
        self._last = None
        if last is None:
            return
        # Whoever closes a dialog has turned down what it offered.
        if last.text == "Escape" or (last.control and own_words(last.control) & vocabulary.REFUSING):
            for lead in set(earlier).difference(in_view):
                lead.letdown += 0.25
        # What didn't come back with the move that first showed it is not behind that move.
        if last.control and self.leads.last.tries > 1:
            for lead in set(self.leads.last.behind).difference(in_view):
                lead.score, lead.behind = -1, []

    def has_only_selected(self, control: Control) -> bool:
        """Tell whether a click on this item of a list, which should have opened it, led nowhere."""
        begun = self.begun
        is_same = begun and begun.control and begun.action == "click" and begun.control.key == control.key
        wants_to_open = vocabulary.first_word(vocabulary.plainly(self.step.want)) & vocabulary.SEEING
        # A button that does something would do it twice more.
        acts = control.kind == "tick" or own_words(control) & (vocabulary.ACTIONS | vocabulary.ONWARD)
        return bool(is_same and wants_to_open and self._showed_nothing and not acts and not control.region)

    def is_fresh(self, control: Control) -> bool:
        """Tell whether the last move was made for a reason, and brought this control up."""
        return self.begun is not None and control.key not in self._known_before

    def learn(self, move: Move, before: Sight, after: Sight, changed: bool | None, scent: Scent) -> None:
        """Take in what a move did. `scent` is that of the page on which it was made."""
        control = move.control
        has_moved = place_of(after.address) != place_of(before.address)
        is_purposeful = bool(changed) and move.scent >= STRONG_SCENT
        self._weigh_lead(move, before, after, changed)
        if has_moved and move.action == "back":
            del self.trail[-1:]
        elif has_moved:
            self.trail.append(self.in_view)
        self.step_visits[place_of(after.address)] += has_moved
        if self.filler.sought and (move.action == "press" or (move.action == "click" and changed)):
            self.has_searched = True
        usable_before = {known.key for known in before.controls if known.usable}
        self._showed_nothing = not has_moved and all(
            c.key in usable_before for c in after.controls if c.usable
        )
        if control:
            selects = (
                is_purposeful and move.action == "click" and self._showed_nothing and bool(control.family)
            )
            self.has_picked_row |= selects and not scent.does_as_wanted(control)
            self.things_met |= scent.things_named(control)
            self._note_choice(move, control, is_purposeful, has_moved)
            if is_purposeful and move.action == "click" and scent.does_as_wanted(control):
                self.filler.summoned = {c.key for c in after.controls if c.kind == "field"} - usable_before
        self._last = move
        self.begun = move if is_purposeful else None
        self._known_before = usable_before
        if has_moved:
            self._known_before = {known.key for known in before.controls if known.region or known.address}
        self.filler.learn(move, changed, has_moved)

    def _weigh_lead(self, move: Move, before: Sight, after: Sight, changed: bool | None) -> None:
        """Lower the lead of a move that was made, and those like it, and pay for the move with patience."""
        control = move.control
        opens_by_hover = control and control.opens and move.action == "hover"
        lead = self.leads.of(move._replace(action="click") if opens_by_hover else move, before)
        has_moved = place_of(after.address) != place_of(before.address)
        # A stepper changes only a number, and may well be wanted again.
        only_counts = changed and after.look == before.look and move.action == "click" and not has_moved
        # Going back may at first only undo a jump within the page.
        if not (move.action == "back" and after.address != before.address):
            lead.letdown += _letdown(move, changed, before, after)
            if not only_counts and not (move.fact and changed):
                self.tried_in.add((before.look, move.key))
        self.frustration += _cost(move, not lead.tries and bool(changed), has_moved)
        lead.tries += 1
        lead.scent = move.scent
        # The urge to finish something doesn't outlast the move.
        lead.score = min(lead.score, 0 if move.action in ("type", "select") else move.scent)
        if control is None:
            return
        self.leads.last = lead
        self.tried_families[control.family] += not only_counts
        if lead.lure and changed and move.action != "hover":
            lead.followed.update(lead.matches)
        if has_moved and move.scent >= STRONG_SCENT and not move.fact and not lead.name & vocabulary.ACTIONS:
            # What has the very same words may lead to much the same.
            for other in self.in_view:
                if other is not lead and other.matches and other.name == lead.name:
                    other.letdown += 0.15

    def _note_choice(self, move: Move, control: Control, is_purposeful: bool, has_moved: bool) -> None:
        """Remember a choice that has yet to be saved, or a row that was ticked to be acted on."""
        is_item = (control.informal or control.is_option) and self.is_fresh(control)
        if is_purposeful and (control.kind == "tick" or move.action == "select" or is_item):
            self.has_unsaved_choice = True
            self.has_picked_row |= control.kind == "tick" and bool(control.family)
            if move.action == "select":
                self.set_menus.add(control.key)
        if has_moved or (control.kind == "button" and own_words(control) & vocabulary.SAVING):
            self.has_unsaved_choice = False
        if has_moved:
            self.has_picked_row = False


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
    # What showed under the mouse may have been only a row's buttons, and the control is still to be pressed.
    if move.action == "hover" and control and control.kind != "hover":
        return 0.3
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
    if is_progress and move.control and is_menu(move.control) and not has_moved:
        return 0.3
    if move.action in ("hover", "back", "scroll") or (is_progress and move.scent >= STRONG_SCENT):
        return 0.4
    if is_progress and move.control and (has_moved or move.control.region):
        return 0.6
    return 3 if move.action == "wait" and not is_progress else 1
