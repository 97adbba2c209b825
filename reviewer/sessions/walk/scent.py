"""Information scent: how well the words of a control fit the words of what a persona wants."""

import re
from collections import Counter
from collections.abc import Collection
from urllib.parse import unquote, urlsplit

from reviewer.sessions.walk.sight import Control, Sight
from reviewer.sessions.walk.vocabulary import (
    ACTIONS,
    ADDING,
    DELETING,
    DISMISSING,
    EDITING,
    KNOWN,
    MENUS,
    PARTS,
    RISKY,
    SEARCHING,
    SEEING,
    VAGUE,
    first_word,
    likeness,
    overlap,
    pictured,
    plainly,
    words,
    written_words,
)

STRONG_SCENT = 0.35
_TICKING = words("tick enable change complete")
_SORTING = words("sort")
_BUYING = words("get buy order purchase")
_SWITCHING = words("enable disable activate deactivate install")
_BRINGING = words("upload import")
_WORD = re.compile(r"[^\W\d_]{2}|[\u3040-\u9fff]")
_Around = list[tuple[frozenset[str], float]]


def own_words(control: Control) -> frozenset[str]:
    """Return the words that a control goes by: its name, or else the text before it, or else its markup."""
    before = control.text_before if control.kind in ("field", "select") else ""
    is_cross = not has_label(control) and "close" in words(control.name) | pictured(control.icon)
    if is_cross and not control.tip and (control.is_in_rows or words(control.hints) & DELETING):
        return words("delete")
    if not has_label(control) and control.tip:
        return _worded(control.name) | words(before) | words(control.tip)
    named = _worded(control.name) or words(before) or words(control.tip)
    return named or pictured(control.icon) or words(control.hints)


def has_label(control: Control) -> bool:
    """Tell whether a control's name has words, and is not just a sign, a number or a key such as F8."""
    return _WORD.search(control.name) is not None


def is_menu(control: Control) -> bool:
    """Tell whether a control promises only to show more controls."""
    if control.kind not in ("button", "hover", "link") or control.sorts:
        return False
    has_sign = not control.address and bool((own_words(control) | pictured(control.icon)) & MENUS)
    return control.folded or has_sign or (control.opens and not control.address and not control.informal)


def _worded(name: str) -> frozenset[str]:
    """The words of a name, unless it is only a number, as on a badge, or a key such as F8."""
    return frozenset() if re.fullmatch(r"[\d\s.,#]*|F\d+", name) else words(name)


def _gist(control: Control) -> frozenset[str]:
    """A control's own words, without the verbs that come late in a long label and are not what it does."""
    if control.kind == "tick":
        return own_words(control) - EDITING - words("toggle")
    label = (control.name if has_label(control) else control.tip).split()
    return own_words(control) - ((words(" ".join(label[5:])) & ACTIONS) - words(" ".join(label[:5])))


def _around(control: Control) -> _Around:
    """The other words that tell of a control, each with how much they count."""
    is_unnamed = not _worded(control.name) and not control.tip
    # A menu shows its value, and a switch its state, and the text beside it says what it is.
    shows_value = control.informal or control.opens or control.folded or is_unnamed or control.ambiguous
    address = urlsplit(control.address)
    return [
        (words(control.name), 1),
        # The verbs in a row are the labels of its other buttons.
        (
            words(control.row) - (frozenset() if control.kind == "tick" else ACTIONS),
            0.9 if control.ambiguous or is_unnamed else 0.5,
        ),
        (words(control.beside), 0.9 if shows_value else 0.4),
        (words(control.tip), 0.7),
        (pictured(control.icon), 0.8 if is_unnamed else 0.4),
        (_TICKING, 0.7 if control.kind == "tick" else 0),
        (_SORTING, 0.9 if control.sorts else 0),
        (words(control.hints), 0.7 if control.kind in ("field", "select") or is_unnamed else 0),
        (words(control.section), 0.2 if control.address else 0.45),
        (words(unquote(address.fragment or address.path.rstrip("/")).rpartition("/")[2]), 0.5),
    ]


class Scent:
    """Scores the controls of one page for one want. A word that many of them share counts for less.

    `want` is without its `new_values`, which fit only a label that has just their words. `met` are the things
    that the way here has named, and `done` the actions that are over.
    """

    def __init__(
        self,
        want: str,
        sight: Sight,
        new_values: Collection[str] = (),
        met: frozenset[str] = frozenset(),
        done: frozenset[str] = frozenset(),
        has_facts: bool = False,
    ) -> None:
        plain = plainly(want)
        self.wanted = words(plain) - done
        self._new_values = {words(value) for value in new_values} - {frozenset()}
        self.subject = met | words(sight.heading)
        # A label may have the very verb that was put into plainer words.
        self._spoken = self.wanted | (words(want) - SEARCHING - VAGUE)
        self.only_looks = bool(first_word(plain) & SEEING) and not has_facts
        self._has_plain_verb = bool(first_word(plain) & (ACTIONS | SEEING))
        # Whoever brings facts, and has no verb that a button would have, makes or changes something.
        if has_facts and not self._has_plain_verb:
            self._spoken |= words("add edit")
        if first_word(plain) & _BUYING:
            self._spoken |= words("add cart")
        self.things = self.wanted - ACTIONS - VAGUE - PARTS
        self._written = written_words(plain) | written_words(want)
        names = {own_words(control) for control in sight.controls}
        uses = Counter(word for name in names for word in name & self._spoken)
        # Sorted, because a sum of floats depends on their order, and a set's order differs between runs.
        self._weights = {word: _weight(word) / max(uses[word], 1) ** 0.3 for word in sorted(self._spoken)}
        # No label says all that a long want does.
        total = sum(weight for word, weight in self._weights.items() if word in self.wanted)
        self._total = min(total, 1.6 + 0.2 * total) or 1
        self._scents: dict[tuple[str, int], float] = {}

    def of(self, control: Control) -> float:
        """Return the scent of a control, from 0 to 1."""
        place = (control.frame, control.number)
        if place not in self._scents:
            # Stems can't tell "Save this place" from "Saved places", so the words as written count too.
            written = written_words(control.name)
            verbatim = len(written & self._written) / len(written) if written else 0.5
            name = _gist(control)
            left_out = own_words(control) - name
            around = [(near - left_out, by) for near, by in _around(control)]
            # "Delete" deletes what the page is about, unless it is in a row that says otherwise.
            adds_another_thing = name & ADDING and name - ADDING
            if self.does_as_wanted(control) and not adds_another_thing and not control.is_in_rows:
                around.append((self.subject, 0.6))
            scent = self._fit(name, around) * (0.8 + 0.2 * verbatim)
            self._scents[place] = scent * self._trust(control, name)
        return self._scents[place]

    def _trust(self, control: Control, name: frozenset[str]) -> float:
        """How much of its scent a control keeps, once what it would do is thought of."""
        if control.sorts and "sort" not in self.wanted and not name & ADDING:
            return 0.25
        # A dialog's "Close" closes the dialog, and doesn't finish a task.
        if control.floats and name == words("close") and "close" not in self.wanted:
            return 0
        # The right row or the right noun is of little use to a button that does something else.
        if self.is_beside_the_point(control) or (
            name & (ACTIONS | DISMISSING) and not overlap(name, self._spoken)
        ):
            return 0.5
        # "New project" has the right verb for a new user, but plainly another thing.
        other_things = (name & KNOWN) - ACTIONS - VAGUE - PARTS
        is_another = other_things and self.things & KNOWN and not overlap(name - ACTIONS, self._spoken)
        if is_another and name & (ADDING | EDITING | DELETING):
            return 0.55
        return 1

    def is_beside_the_point(self, control: Control) -> bool:
        """Tell whether a label begins with "Add" or "Delete", though something else is wanted."""
        label = control.name if has_label(control) else control.tip
        verb = first_word(label) or own_words(control)
        kinds = [DELETING, _BRINGING]
        if self._has_plain_verb:
            kinds.append(ADDING)
        if self.only_looks:
            kinds += [EDITING, _SWITCHING]
        return any(verb & kind and not self._spoken & kind for kind in kinds)

    def does_as_wanted(self, control: Control) -> bool:
        """Tell whether a control's label has the action that the want asks for."""
        return bool(overlap(_gist(control) & ACTIONS, self.wanted & ACTIONS))

    def matches(self, control: Control) -> frozenset[str]:
        """Return the words of the want that a control's own label has."""
        name = own_words(control)
        return frozenset(word for word in self.wanted - VAGUE if likeness(word, name))

    def things_named(self, control: Control) -> frozenset[str]:
        """Return the things of the want that a control or its row names."""
        near = own_words(control) | words(control.row) | words(control.beside) | words(control.section)
        return self.things & near

    def is_risky(self, control: Control) -> bool:
        """Tell whether a control undoes or destroys something, though the want doesn't ask for that."""
        risks = own_words(control) & RISKY
        return bool(risks) and not overlap(risks, self._spoken)

    def of_text(self, text: str) -> float:
        """Return the scent of an option or other plain label."""
        name = words(text)
        if any(value < name for value in self._new_values):
            return 0.7
        # A verb in the middle of a long option says nothing of what choosing it does.
        is_command = overlap(first_word(text), self.wanted & ACTIONS)
        if not is_command and name not in self._new_values and not overlap(name - ACTIONS, self._spoken):
            return 0
        is_mostly_other = len(name) > 3 and overlap(name, self._spoken) <= 0.5 and not is_command
        return self._fit(name, []) * (0.5 if is_mostly_other else 1)

    def _fit(self, name: frozenset[str], around: _Around) -> float:
        if name in self._new_values:
            return 0.8
        found = 0.0
        for word, weight in self._weights.items():
            fits = [likeness(word, name)]
            # A word such as "page" is found near nearly anything.
            if word not in VAGUE:
                fits += [likeness(word, near) * by for near, by in around if near]
            found += weight * max(fits) * (1 if word in self.wanted else 0.5)
        if not found:
            return 0
        # Most is how much of the want the control covers, and the rest how little else its name says.
        wanted_part = sum(_weight(word) * likeness(word, self._spoken) for word in sorted(name))
        # A number in a label is most often a count.
        said = [word for word in sorted(name) if word in self._spoken or not word.isdigit()]
        exactness = wanted_part / max(sum(map(_weight, said)), 1)
        covered = found / self._total
        return 0.7 * min(covered, 0.85 + 0.15 * min(covered / 2, 1)) + 0.3 * exactness


def _weight(word: str) -> float:
    if word in VAGUE:
        return 0.25
    return 0.6 if word in PARTS else 1
