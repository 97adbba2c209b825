"""Scores what a persona might click, hover over or choose on one page. Forms are filled in by filling.py."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from urllib.parse import unquote, urldefrag, urlsplit

from reviewer.sessions.walk import vocabulary
from reviewer.sessions.walk.forms import (
    has_nothing_to_send,
    is_for_something_else,
    is_search,
    is_secret,
    senders,
)
from reviewer.sessions.walk.goals import plain_page
from reviewer.sessions.walk.leads import place_of
from reviewer.sessions.walk.memory import Memory
from reviewer.sessions.walk.scent import STRONG_SCENT, Scent, has_label, is_menu, own_words
from reviewer.sessions.walk.sight import TWICE, Control, Move, Scored, Sight
from reviewer.sessions.walk.vocabulary import may_hold, overlap, words

_FILE = re.compile(r"\.(json|csv|xml|rss|atom|txt|pdf|zip|db|ics)$")
_UNTICKING = words("disable untick uncheck unsubscribe stop hide")


class Presses:
    """A score is the scent of a control, with what curiosity, habit and the last few moves add to it."""

    def __init__(self, sight: Sight, scent: Scent, memory: Memory) -> None:
        self._sight = sight
        self._scent = scent
        self._memory = memory
        self._controls = [control for control in sight.controls if control.usable]
        self._is_blocked = any(control.covered for control in sight.controls)
        self._is_elsewhere = self._has_yet_to_arrive()

    def offers(self, has_form_to_fill: bool) -> Iterator[Scored]:
        has_search_box = any(control.kind == "field" and is_search(control) for control in self._controls)
        for control in self._controls:
            scent = self._scent.of(control)
            if has_search_box and self._scent.matches(control) & vocabulary.SEARCHING:
                scent *= 0.4
            if control.kind == "hover":
                yield 0.8 * scent + 0.05, Move("hover", control, scent=scent)
            elif control.kind == "select":
                yield from self._options(control)
            elif control.kind != "field":
                scent = max(scent, self._fact_scent(control))
                move = Move("click", control, scent=min(scent, 1))
                score = scent + self._curiosity(move) + self._leaning(control) + self._timing(control)
                # The button of a form that has just come up waits for its fields.
                if has_form_to_fill and control.kind == "button" and self._memory.is_fresh(control):
                    score -= 0.3 * self._scent.does_as_wanted(control)
                if not has_form_to_fill and (urge := self._urge_to_finish(control)):
                    score, move = max(score, urge + scent), move._replace(scent=max(move.scent, STRONG_SCENT))
                yield score, move
                if self._memory.has_only_selected(control):
                    yield scent + 0.5, Move("click", control, TWICE, scent=move.scent)

    def _has_yet_to_arrive(self) -> bool:
        """Tell whether the want names a thing that the persona has not met, or that a link here leads to."""
        here = self._memory.things_met | words(self._sight.heading)
        names = vocabulary.proper_names(self._memory.step.want)
        if names and not names & here:
            return True
        labels = (own_words(control) for control in self._controls if control.address or control.informal)
        linked = {word for label in labels if overlap(label, self._scent.wanted) > 0.6 for word in label}
        return bool((linked & self._scent.things) - here)

    def _timing(self, control: Control) -> float:
        """Whether this is the place and the moment for what a control does."""
        memory, scent, timing = self._memory, self._scent, 0.0
        if own_words(control) & (vocabulary.DELETING | vocabulary.EDITING):
            if memory.row_names and control.is_in_rows and not memory.row_names & words(control.row):
                timing -= 0.7
            elif scent.things and not scent.things_named(control):
                timing -= 0.3 if self._is_elsewhere else 0.15 * control.is_in_rows
        if memory.has_picked_row and not control.is_in_rows and scent.does_as_wanted(control):
            timing += 0.4
        if control.group and has_nothing_to_send(control, self._controls):
            timing -= 0.5 if memory.filler.is_writing else 0.25 * memory.filler.has_values
        elif memory.filler.is_writing and own_words(control) & vocabulary.ADDING:
            # Nobody starts another thing while one is unsent. Its own button is offered with its form.
            timing -= 0.2
        return timing

    def _options(self, menu: Control) -> Iterator[Scored]:
        """Offer the options that fit the want. A choice is not given up for a worse one."""
        members = [control for control in self._controls if menu.group and control.group == menu.group]
        if is_for_something_else(senders(members), self._scent.wanted):
            return
        chosen = self._scent.of_text(menu.value) if menu.key in self._memory.set_menus else 0
        has_rows = any(control.kind == "tick" and control.family for control in self._controls)
        for option in filter(None, menu.options):
            if option != menu.value and (own := self._scent.of_text(option)) and own >= chosen:
                fit = max(self._scent.of_text(f"{menu.name or menu.text_before} {option}"), 0.9 * own)
                score = fit + 0.1
                # A command for the chosen rows comes after choosing them.
                if has_rows and vocabulary.first_word(option) & vocabulary.ACTIONS:
                    score += 0.5 if self._memory.has_picked_row else -0.4
                yield score, Move("select", menu, option, scent=fit)

    def _fact_scent(self, control: Control) -> float:
        """A fact may be chosen and not typed: from a custom menu, or among suggestions."""
        memory, name = self._memory, words(control.name)
        for fact in filterfalse(is_secret, memory.step.facts):
            if name and name == words(fact.value) and control.kind != "tick":
                return 1.5 if control.is_option and memory.is_fresh(control) else 0.8
            is_named = overlap(words(fact.name), name | words(control.beside)) == 1
            if (control.opens or control.informal) and fact not in memory.filler.given and is_named:
                # A menu of the form that is being filled in comes before sending that.
                is_due = memory.filler.is_writing and control.opens and not control.region
                was_tried = memory.leads.of(Move("click", control), self._sight).tries
                return 1.7 if is_due and not was_tried else 0.7
        return 0

    def _urge_to_finish(self, control: Control) -> float:
        """How strongly a control calls for being pressed, because it completes what was begun."""
        memory, name = self._memory, own_words(control)
        if control.kind == "tick" or self._scent.is_risky(control):
            return 0
        if self._scent.only_looks and name & vocabulary.EDITING and not memory.has_unsaved_choice:
            return 0
        saves = control.kind == "button" and name & vocabulary.SAVING - vocabulary.ADDING
        if memory.has_unsaved_choice and saves:
            return 0.5
        sought = words(memory.filler.sought)
        if memory.has_searched and sought and sought <= name and not control.submits and not control.region:
            return 0.4
        begun = memory.begun
        if begun is None or begun.control is None or not memory.is_fresh(control):
            return 0
        if begun.action == "type":
            # It is a suggestion, or a result that came as the words were typed.
            is_echo = words(begun.text) and words(begun.text) <= name and not control.submits
            # An editor's preview repeats them too.
            is_preview = begun.control.type == "textarea" or (control.informal and begun.control.value)
            return 1.2 if is_echo and not is_preview else 0
        action = own_words(begun.control) & vocabulary.ACTIONS
        if is_menu(begun.control):
            action |= own_words(begun.control) & vocabulary.SAVING
        repeats_action = control.kind == "button" and not control.family and overlap(action, name) >= 0.7
        if control.row and begun.control.row and control.row[:12] != begun.control.row[:12]:
            return 0
        if name & vocabulary.AGREEING and len(name) <= 5 and not control.region:
            return 1.2 if action or control.floats or "yes" in name else 0.35
        if begun.control.submits and name & vocabulary.ONWARD and control.kind == "button":
            return 0.5
        if not repeats_action:
            return 0
        if is_menu(begun.control) and action & vocabulary.SAVING - vocabulary.ADDING:
            # "Publish now" is the plain one beside "Publish and duplicate".
            return 1.2 - 0.2 * bool(name & vocabulary.ACTIONS - action or " and " in control.name)
        return 0.6

    def _curiosity(self, move: Move) -> float:
        """What is worth a look when no label fits: menus and the navigation, and what a good move led to."""
        control, parent = move.control, self._memory.leads.of(move, self._sight).parent
        assert control and parent
        name = own_words(control)
        if self._scent.does_as_wanted(control) and not control.is_in_rows:
            return 0.1 + 0.2 * parent.scent + self._hunch(control) * (move.scent < STRONG_SCENT)
        if control.kind == "tick" and self._scent.matches(control) - vocabulary.ACTIONS:
            return 0.25 if self._memory.is_at_subject else 0
        # "Edit" only opens a form.
        is_idle_row = control.family and not (name & vocabulary.EDITING and self._scent.things_named(control))
        changes = control.kind == "button" and (name & vocabulary.CHANGING - words("edit") or is_idle_row)
        if control.sorts or ((changes or control.kind == "tick" or control.submits) and not is_menu(control)):
            return -0.08
        # A menu costs little to open, and shows many labels at once.
        if is_menu(control) and not control.is_in_rows and not control.group:
            curiosity = 0.2 if control.region == "navigation" else 0.17
        else:
            curiosity = {"navigation": 0.16, "": 0.08, "footer": 0}[control.region]
        path = urlsplit(control.address).path
        leads_home = path == "/" and "#" not in control.address and "?" not in control.address
        if _FILE.search(path) or leads_home or self._is_aside(name) or self._is_aside(parent.name):
            curiosity -= 0.12
        if self._scent.is_beside_the_point(control):
            curiosity -= 0.2
        else:
            curiosity += self._hunch(control)
        if self._memory.is_at_subject:
            curiosity += self._nearness(control)
        # After a few fruitless tries in one place, people look elsewhere.
        if parent.parent:
            curiosity -= 0.03 * (
                1 + sum(other.tries > 0 and other.scent < STRONG_SCENT for other in parent.behind)
            )
        return curiosity + 0.2 * parent.scent

    def _nearness(self, control: Control) -> float:
        """What is done to a thing is found on its own page, and not in the navigation of the whole app."""
        if control.address:
            return -0.08 if control.region and not self._belongs_here(control) else 0
        return 0.05

    def _belongs_here(self, link: Control) -> bool:
        """Tell whether a link leads under this page, or has the name of the thing that the page is about."""
        here = plain_page(self._sight.address)
        if plain_page(link.address).startswith(f"{here}/"):
            return True
        thing = here.rpartition("/")[2]
        return (
            self._memory.is_at_subject
            and len(thing) > 3
            and thing in re.split("[/=&]", unquote(link.address))
        )

    def _is_aside(self, name: frozenset[str]) -> bool:
        return len(name) <= 3 and bool(name & vocabulary.ASIDES - self._scent.wanted)

    def _hunch(self, control: Control) -> float:
        """How likely people are to look here, though the label has none of their words."""
        if len(words(control.name)) > 3:
            return 0
        name, want = own_words(control), self._memory.step.want
        signs = name | vocabulary.pictured(control.icon) if is_menu(control) else name
        is_own = (control.region and name & self._memory.own_name) or (is_menu(control) and "user" in signs)
        is_personal = vocabulary.is_personal(want)
        if is_personal and (is_own or signs & vocabulary.ACCOUNT):
            return 0.25
        if any(overlap(words(fact.name), name) for fact in self._memory.step.facts) and not control.address:
            return 0.2
        # Beside a navigation that shows, three bars only fold it away.
        if "bars" in control.icon and sum(other.region == "navigation" for other in self._controls) > 6:
            return -0.1
        # Whatever is done to a thing may be done by editing it.
        acts_on_it = self._memory.is_at_subject and not self._scent.only_looks
        wanted = self._scent.wanted | (words("change") if acts_on_it else frozenset())
        if not may_hold(name if has_label(control) else name & vocabulary.SECTIONS, wanted):
            return 0
        if is_personal or "sidebar" in name:
            return 0.1
        return 0.22 if is_menu(control) else 0.18

    def _leaning(self, control: Control) -> float:
        """What a persona thinks of a control, whatever it wants."""
        memory, name = self._memory, own_words(control)
        leaning = -0.12 * memory.tried_families[control.family] if control.family else 0.0
        is_way_out = control.floats and self._is_blocked and not memory.begun and not memory.is_at_subject
        # "Next page" and "Next ticket" go on to something else.
        goes_on = name & vocabulary.ONWARD and ("next" not in name or name <= words("next step"))
        if is_way_out and name & (vocabulary.DISMISSING | vocabulary.REFUSING):
            leaning += 0.2
        elif self._scent.is_risky(control):
            leaning -= 0.6
        elif goes_on and control.kind != "tick":
            leaning += 0.15
        if control.address:
            leads_to = place_of(control.address)
            if leads_to != place_of(self._sight.address):
                leaning -= 0.04 * (leads_to in memory.visited) + 0.3 * bool(memory.step_visits[leads_to])
                leaning += 0.1 * (self._belongs_here(control) and self._scent.of(control) > 0.2)
            else:
                fragment = urldefrag(control.address).fragment
                leaning -= 0.9 if not fragment or fragment.startswith(("/", "!")) else 0.05
        is_set = control.kind == "tick" and (control.value == "true") != bool(self._scent.wanted & _UNTICKING)
        if control.current or control.names_heading or is_set:
            leaning -= 0.3
        if control.kind == "button" and "all" in name - self._scent.wanted and not name & vocabulary.SEEING:
            leaning -= 0.2
        if control.key in memory.filler.filled:
            leaning -= 0.6
        return leaning - 0.04 * control.informal - 0.1 * control.guessed
