"""A persona with no goal. It visits an app's pages and tries each control once, the nearest first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from reviewer.sessions.walk import forms, vocabulary
from reviewer.sessions.walk.goals import Step, plain_page
from reviewer.sessions.walk.leads import place_of
from reviewer.sessions.walk.people import Persona, draw
from reviewer.sessions.walk.scent import has_label, own_words
from reviewer.sessions.walk.sight import Control, Move, Sight
from reviewer.sessions.walk.vocabulary import words

_HARMFUL = vocabulary.DELETING | words(
    "del rm purge wipe truncate clear empty reset revoke deactivate terminate unsubscribe uninstall ban "
    "shutdown restart permanently irreversible pay payment buy purchase donate charge subscribe logout quit"
)
_HARMFUL_PHRASES = re.compile(
    r"(?i)\b(place|confirm|complete|submit|cancel|close) (the |my |your )?"
    r"(order|account|subscription|plan|booking)"
    r"|\border now|\b(can.?t|cannot) be undone"
)
_CARD = words("card cvv cvc iban")
# How many moves it is worth to stay on a page, and not go for a control that is nearer to the start.
_STAYING = 1.5


@dataclass
class _Find:
    """A control that is still to be tried, and the way to it: an address, and then the controls to press."""

    address: str
    way: tuple[str, ...]
    depth: int


class Explorer:
    def __init__(self, persona: Persona) -> None:
        self.retries = persona.retries
        self._luck = persona.luck
        self._untried: dict[str, _Find] = {}
        self._seen: set[str] = set()
        self._last = _Find("", (), -1)
        self._sought = ""
        self._rest_of_way: list[str] = []
        # The form that is being filled in, by its button's name, and the fields that have had their turn.
        self._sending = ""
        self._typed: set[str] = set()

    def start(self, step: Step) -> None:
        self._facts = step.facts

    def agrees_to(self, question: str) -> bool:
        return not _sounds_harmful(question)

    async def choose(self, sight: Sight) -> Sequence[Move]:
        return self._choose(sight)

    def _choose(self, sight: Sight) -> list[Move]:
        self._sight = sight
        here: dict[str, Control] = {}
        for control in self._harmless(sight):
            here.setdefault(_name(control, sight), control)
        for name in [name for name in here if name not in self._seen]:
            self._seen.add(name)
            way = self._last.way if place_of(self._last.address) == place_of(sight.address) else ()
            self._untried[name] = _Find(sight.address, way, self._last.depth + 1)
        if self._sending in here:
            return [self._next_move(here[self._sending], sight)]
        # A field that went away as it was typed in has been tried.
        self._untried.pop(self._sending, None)
        self._sending = ""
        if self._sought in self._untried and self._sought not in here:
            onward = [c for c in sight.controls if c.usable and c.key in self._rest_of_way[:1]]
            if onward:
                del self._rest_of_way[0]
                return [_plain_move(onward[0])]
            # It is no longer there.
            del self._untried[self._sought]
        return self._next_moves(here, sight)

    def _next_moves(self, here: dict[str, Control], sight: Sight) -> list[Move]:
        def order(name: str) -> tuple[float, float]:
            control = here.get(name)
            if control is None:
                return self._untried[name].depth + _STAYING, draw(self._luck, name)
            # What stays on the page comes before what leaves it, and what closes a dialog comes last.
            leaves = (
                control.address
                or control.submits
                or own_words(control) & (vocabulary.DISMISSING | vocabulary.RISKY)
            )
            depth = (
                min(self._untried[name].depth, self._last.depth - _STAYING)
                if control.floats
                else self._untried[name].depth
            )
            return -9 if name == self._sought else depth - (0 if leaves else 1), draw(self._luck, name)

        if not self._untried:
            return []
        name = min(self._untried, key=order)
        find, self._sought = self._untried[name], name
        if name not in here:
            self._rest_of_way = list(find.way)
            self._last = _Find(find.address, (), find.depth - 1)
            return [Move("view", text=find.address)]
        self._sending, self._typed = name, set()
        return [self._next_move(here[name], sight)]

    def _next_move(self, control: Control, sight: Sight) -> Move:
        """Try a control. The button of a form is pressed once its fields are filled."""
        members = [c for c in sight.controls if c.usable and control.group and c.group == control.group]
        facts = {move.control.key: move for move in forms.place_facts(self._facts, members) if move.control}
        if control.kind == "field":
            if control.key in self._typed:
                return Move("press", control, "Enter")
            return facts.get(control.key) or forms.make_up(control) or Move("click", control)
        if control not in forms.senders(members):
            return _plain_move(control)
        for member in members:
            is_wanted = member.required or (member.kind == "field" and not forms.is_optional(member))
            move = facts.get(member.key) or (
                forms.make_up(member) if is_wanted and member.kind not in ("button", "link") else None
            )
            if move and member.key not in self._typed and not (move.fact and forms.is_filled(move)):
                return move
        return Move("click", control, scent=1 if self._typed else 0)

    def _harmless(self, sight: Sight) -> Iterator[Control]:
        """List what is to be tried. A field of a form is tried with the form's button."""
        controls = [control for control in sight.controls if control.usable]
        for control in controls:
            members = [c for c in sight.controls if control.group and c.group == control.group]
            senders = forms.senders(members)
            if _is_harmful(control) or (control.address and not control.address.startswith("http")):
                continue
            if control in senders and any(map(_makes_form_harmful, members)):
                continue
            if control.kind == "field" and (senders or control.value or control.read_only):
                continue
            if control.kind != "select" or _other_option(control):
                yield control

    def cannot_reach(self, move: Move) -> Move | None:
        self._note_tried(move._replace(action="click"))
        return next(iter(self._choose(self._sight)), None)

    def learn(self, move: Move, before: Sight, after: Sight, changed: bool | None) -> None:
        if move.control is None:
            return
        find = self._untried.get(self._sending)
        self._note_tried(move)
        way = self._last.way if place_of(self._last.address) == place_of(before.address) else ()
        known = {control.key for control in before.controls if control.usable}
        if any(control.usable and control.key not in known for control in after.controls):
            way = (*(find.way if find else way), move.control.key)
        self._last = _Find(before.address, way, find.depth if find else self._last.depth)

    def _note_tried(self, move: Move) -> None:
        assert move.control
        self._typed.add(move.control.key)
        is_own = _name(move.control, self._sight) == self._sending
        if is_own and not (move.action == "type" and move.control.type != "textarea"):
            self._untried.pop(self._sending, None)
            self._sending = ""


def _name(control: Control, sight: Sight) -> str:
    """What makes two controls the same one: on every page of the navigation, and in every like row."""
    page = "" if control.region else _kind_of_page(sight.address)
    if control.family:
        return f"{page} {control.family}"
    return f"{'' if control.address else page} {control.key} {_kind_of_page(control.address)}"


def _kind_of_page(address: str) -> str:
    return re.sub(r"[0-9a-f-]{16,}|\d+", "0", plain_page(address)) if address else ""


def _plain_move(control: Control) -> Move:
    if control.kind == "select":
        return Move("select", control, _other_option(control) or control.value)
    return Move("hover" if control.kind == "hover" else "click", control)


def _other_option(menu: Control) -> str | None:
    return next((o for o in menu.options if o and o != menu.value and not _sounds_harmful(o)), None)


def _sounds_harmful(text: str) -> bool:
    return bool(words(text) & _HARMFUL or _HARMFUL_PHRASES.search(text))


def _is_harmful(control: Control) -> bool:
    """Tell whether a control may delete, pay or log out, by its words, its markup or what it answers."""
    address = urlsplit(control.address)
    signs = [
        control.name,
        control.tip,
        control.sends_to,
        unquote(f"{address.path} {address.query} {address.fragment}"),
    ]
    if control.kind not in ("field", "select"):
        # A class such as "clear" or "dropdown" says how it looks.
        signs.append(re.sub(r"(?i)clear|reset|empty|drop", "", control.hints))
    name = own_words(control)
    if name & (vocabulary.AGREEING | vocabulary.SAVING):
        signs += [control.section, control.beside]
    # A bare cross in a row removes the row.
    is_cross = "close" in name and (len(name) == 1 or not has_label(control))
    removes_row = is_cross and bool(control.row) and not control.floats
    return removes_row or "danger" in control.hints or any(map(_sounds_harmful, signs))


def _makes_form_harmful(member: Control) -> bool:
    """Tell whether sending a form would pay, set a password, or do what a menu or tick box in it says."""
    name = words(f"{member.name} {member.hints}")
    if member.kind == "field":
        return bool(name & _CARD) or (
            member.type == "password" and ("new" in name or forms.is_repeat(member))
        )
    is_chosen = member.kind == "select" or (member.kind == "tick" and member.value == "true")
    return is_chosen and _sounds_harmful(member.value if member.kind == "select" else member.name)
