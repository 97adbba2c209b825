"""Decides which fact goes into which field, and what to put where there is no fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from reviewer.common.words import parse_flag
from reviewer.redaction import Secret, is_secret_name
from reviewer.sessions.walk.goals import Fact
from reviewer.sessions.walk.scent import own_words
from reviewer.sessions.walk.sight import Control, Move
from reviewer.sessions.walk.vocabulary import ADDING, DELETING, EDITING, SAVING, SEARCHING, overlap, words

_NUMBER = r"-?\d+(\.\d+)?"
_FORMATS = {
    "number": _NUMBER,
    "range": _NUMBER,
    "date": r"\d{4}-\d\d-\d\d",
    "time": r"\d\d:\d\d(:\d\d)?",
    "datetime-local": r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?",
    "month": r"\d{4}-\d\d",
    "week": r"\d{4}-W\d\d",
}
_GOOD_FIT = 0.45
_REPEATING = re.compile(r"(?i)confirm|repeat|again|re-?type|re-?enter|verif")
_OPTIONAL = words("optional coupon promo promotion voucher discount gift referral")
_DATES = words("date day due when deadline start end from until birthday")
_BY_PASSWORD = words("password account basic local email username")
_SIFTING = words("search filter")
_SIDELINES = (words("login"), SEARCHING)
_SECRET = words("password pass pin key card")
# What a field's type says that it is for. "text" is the type of any field.
_KINDS = {"text": "", "textarea": "content"}
_MADE_UP = {
    "email": "persona@example.com",
    "tel": "2025550123",
    "url": "https://example.com",
    "number": "1",
    "date": "2030-01-15",
    "time": "10:30",
    "datetime-local": "2030-01-15T10:30",
    "month": "2030-01",
    "week": "2030-W03",
    "password": "Made-up-pass-1",
    "postcode": "12345",
    "phone": "2025550123",
    **dict.fromkeys(words("amount price quantity number age"), "1"),
}


def is_secret(fact: Fact) -> bool:
    """Tell whether a fact must go only into a field that asks for it by name."""
    return bool(fact.variable or is_secret_name(fact.name) or words(fact.name) & _SECRET)


def secrets_of(facts: Iterable[Fact]) -> list[Secret]:
    """List what the redactor must remove. A plain yes or no is no secret."""
    return [
        Secret(fact.value, fact.name, private=is_secret(fact))
        for fact in facts
        if parse_flag(fact.value) is None or is_secret(fact)
    ]


def can_hold(control: Control, text: str) -> bool:
    """Tell whether a field is meant to take this text. One that rightly refuses it is not dead."""
    if control.read_only and control.value:
        return False
    return control.type not in _FORMATS or re.fullmatch(_FORMATS[control.type], text) is not None


def suits(control: Control, text: str) -> bool:
    """Tell whether a text that no label ties to a field at least has the form that the field asks for."""
    if re.fullmatch(r"\d+[-/.]\d+[-/.]\d+", text):
        return not words(f"{control.name} {control.hints} {control.type}").isdisjoint(_DATES)
    if words(control.name) & words("date due") and not re.search(r"\d", text):
        return False
    signs = {"email": "@", "url": "/"}
    return signs.get(control.type, "") in text


def kind_of(text: str) -> str:
    """Return "email" or "url" for a text that plainly is one."""
    if re.fullmatch(r"\S+@\S+\.\w+", text):
        return "email"
    return "url" if re.fullmatch(r"\w+://\S+", text) else ""


def is_search(control: Control) -> bool:
    named = words(f"{control.name} {control.hints}")
    return control.type == "search" or (control.type == "text" and not named.isdisjoint(_SIFTING))


def is_optional(control: Control) -> bool:
    """Tell whether a field is of the kind that people leave empty."""
    return not control.required and bool(words(f"{control.name} {control.hints}") & _OPTIONAL)


def is_repeat(control: Control) -> bool:
    """Tell whether a field asks for another's value once more."""
    return _REPEATING.search(f"{control.name} {control.hints}") is not None


def senders(members: Sequence[Control]) -> list[Control]:
    """Return the buttons that may send a form: its submit buttons, or else those just after its fields."""
    buttons = [control for control in members if control.kind == "button" and not control.informal]
    last = max((control.number for control in members if control.kind != "button"), default=-9)
    # A cross after a field only empties it.
    following = [b for b in buttons if 0 < b.number - last <= 3 and "close" not in own_words(b)]
    return [button for button in buttons if button.submits] or following


def is_for_something_else(buttons: Sequence[Control], wanted: frozenset[str]) -> bool:
    """Tell whether a form's buttons log in or search, or add where a change is wanted, against the want."""
    unwanted = [kind for kind in _SIDELINES if not kind & wanted]
    if wanted & (EDITING | DELETING) and not wanted & ADDING:
        unwanted.append(ADDING)
    return bool(buttons and wanted) and all(
        any(words(button.name) & kind for kind in unwanted) for button in buttons
    )


def has_nothing_to_send(button: Control, controls: Sequence[Control]) -> bool:
    """Tell whether a button sends fields that are all empty, which many apps ignore without a word."""
    members = [control for control in controls if button.group and control.group == button.group]
    fields = [control for control in members if control.kind == "field" and not is_optional(control)]
    # With no form to say which fields go together, those just before the button may all be needed.
    near = [
        c
        for c in controls
        if c.kind == "field" and c.frame == button.frame and 0 < button.number - c.number <= 3
    ]
    has_gap = not button.in_form and any(
        not c.value and not is_search(c) and not is_optional(c) for c in near
    )
    if not fields or (any(field.value for field in fields) and not has_gap):
        return False
    if not senders(members):
        return bool(own_words(button) & SAVING)
    return button in senders(members) and (button.submits or button == senders(members)[0])


def ways_to_log_in(members: Sequence[Control]) -> Iterator[Move]:
    """Offer the choices of a form that sound like logging in with a name and a password."""
    for control in members:
        if control.type == "radio" and control.value != "true" and words(control.name) & _BY_PASSWORD:
            yield Move("click", control, scent=1)
        for option in control.options:
            if option != control.value and words(option) & _BY_PASSWORD:
                yield Move("select", control, option, scent=1)


def fact_for_prompt(question: str, facts: Sequence[Fact]) -> Fact | None:
    """Return the fact that a dialog asks for: the one that it names, or else the only one."""
    named = [fact for fact in facts if overlap(words(fact.name), words(question)) >= _GOOD_FIT]
    if not named and len(facts) == 1 and not is_secret(facts[0]):
        return facts[0]
    return next(iter(named), None)


def place_facts(facts: Sequence[Fact], controls: Sequence[Control]) -> list[Move]:
    """Pair each fact with the control that fits it best in each form, in the order of the page."""
    fits = [
        (fit, fact, control)
        for control in controls
        for fact in facts
        if (fit := _fit(fact, control)) >= _GOOD_FIT
    ]
    fits.sort(key=lambda entry: -entry[0])
    best = {fact: fit for fit, fact, _ in reversed(fits)}
    fits = [
        (fit, fact, control) for fit, fact, control in fits if control.in_form or fit >= 0.75 * best[fact]
    ]
    placed: dict[str, Fact] = {}
    taken = set()
    for _, fact, control in fits:
        if control.key not in placed and ((fact, control.group) not in taken or is_repeat(control)):
            placed[control.key] = fact
            taken.add((fact, control.group))
    # A password that is asked for again is the one before it, whatever the field is called.
    for earlier, control in pairwise(control for control in controls if control.type == "password"):
        if is_repeat(control) and earlier.key in placed and "current" not in words(control.name):
            placed[control.key] = placed[earlier.key]
    return [fill(control, placed[control.key]) for control in controls if control.key in placed]


def _fit(fact: Fact, control: Control) -> float:
    name = words(fact.name)
    if control.kind not in ("field", "select", "tick") or not can_hold(control, fact.value):
        return 0
    if control.kind == "tick" and words(fact.value) and words(fact.value) == words(control.name):
        return 1
    if control.kind == "tick" and (parse_flag(fact.value) is None or control.type == "radio"):
        return 0
    if control.kind == "select" and find_option(control, fact.value) is None:
        return 0
    label = words(control.name) or words(control.text_before)
    if is_search(control) and not name & (label | words(f"{control.hints} search query term keyword")):
        return 0
    if (kind := kind_of(fact.value)) and kind in label | {control.type}:
        return 0.6 + 0.6 * overlap(name, label | words(control.hints))
    markup = words(f"{control.hints} {_KINDS.get(control.type, control.type)}")
    # A title may go into "Name", but not into "Tag name".
    is_long_text = control.type == "textarea" and overlap(name, words("text note"))
    if not name & (label | markup) and len(label) > 1 and overlap(label, name) < 0.5 and not is_long_text:
        return 0
    fit = max(overlap(name, label), 0.9 * overlap(name, markup), 0.9 * overlap(name, label | markup))
    if control.type == "password" and not is_secret(fact) and fit < 1:
        return 0
    if control.kind == "select":
        fit = max(fit, _GOOD_FIT)
    # Half of a name of two words is not enough: "first name" doesn't go into "Last name".
    if len(name) > 1 and fit <= 0.5 and not (label and label <= name) and control.kind != "select":
        return 0
    return fit + 0.2 * overlap(label, name) if fit else 0


def find_option(control: Control, wanted: str) -> int | None:
    """Return the place of the option that has this label or value, or else whose label holds it."""
    folded = wanted.casefold()
    labels = [label.casefold() for label in control.options]
    for candidates in (labels, [value.casefold() for value in control.option_values]):
        if folded in candidates and labels[candidates.index(folded)]:
            return candidates.index(folded)
    within = re.compile(rf"(?<!\w){re.escape(folded)}(?!\w)")
    return next((place for place, label in enumerate(labels) if label and within.search(label)), None)


def fill(control: Control, fact: Fact) -> Move:
    """Return the move that gives a control a fact."""
    if control.kind == "tick":
        is_label = words(fact.value) == words(control.name)
        return Move("click", control, str(is_label or parse_flag(fact.value)).lower(), fact, 1)
    if control.kind == "select":
        return Move("select", control, control.options[find_option(control, fact.value) or 0], fact, 1)
    return Move("type", control, fact.value, fact, 1)


def is_filled(move: Move) -> bool:
    """Tell whether the control already has the move's value, however the page has punctuated it."""
    assert move.control
    shown, wanted = (re.sub(r"\W", "", text).casefold() for text in (move.control.value, move.text))
    return shown == wanted and bool(move.control.value)


def make_up(control: Control) -> Move | None:
    """Return a move that gives an empty control a plainly made-up value, if it takes one."""
    if control.kind == "tick":
        return Move("click", control, "true") if control.value != "true" else None
    if control.value or control.read_only:
        return None
    if control.kind == "select":
        first = next(filter(None, control.options), None)
        return Move("select", control, first) if first else None
    kinds = (control.type, *sorted(words(f"{control.name} {control.hints}")))
    # A field that takes only letters, or only digits, keeps some of "Test 1".
    text = next((_MADE_UP[kind] for kind in kinds if kind in _MADE_UP), "Test 1")
    return Move("type", control, text) if can_hold(control, text) else None
