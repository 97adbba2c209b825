"""Information scent: how well the words of a control fit the words of what a persona wants."""

from collections import Counter
from collections.abc import Collection
from urllib.parse import unquote, urlsplit

from reviewer.sessions.walk.sight import Control, Sight
from reviewer.sessions.walk.vocabulary import (
    ACTIONS,
    ADDING,
    DISMISSING,
    PARTS,
    RISKY,
    SEARCHING,
    VAGUE,
    likeness,
    overlap,
    plainly,
    words,
    written_words,
)

STRONG_SCENT = 0.35
_TICKING = words("tick enable")
_Around = list[tuple[frozenset[str], float]]


def own_words(control: Control) -> frozenset[str]:
    """Return the words that a control goes by: its name, or else the text before it, or else its markup."""
    before = control.text_before if control.kind in ("field", "select") else ""
    return _worded(control.name) or words(before) or words(control.tip) or words(control.hints)


def _worded(name: str) -> frozenset[str]:
    """The words of a name, unless it is only a number, as on a badge."""
    return words(name) if any(not word.isdigit() for word in words(name)) else frozenset()


def _around(control: Control) -> _Around:
    """The other words that tell of a control, each with how much they count."""
    is_unnamed = not _worded(control.name)
    # A menu shows its value, and a switch its state, and the text beside it says what it is.
    shows_value = control.informal or control.opens or control.folded or is_unnamed or control.ambiguous
    address = urlsplit(control.address)
    return [
        (words(control.name), 1),
        (words(control.row), 0.9 if control.ambiguous or is_unnamed else 0.5),
        (words(control.beside), 0.9 if shows_value else 0.4),
        (words(control.tip), 0.7),
        (_TICKING, 0.7 if control.kind == "tick" else 0),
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
    ) -> None:
        plain = plainly(want)
        self.wanted = words(plain) - done
        self._new_values = {words(value) for value in new_values} - {frozenset()}
        self._subject = met | words(sight.heading)
        # A label may have the very verb that was put into plainer words.
        self._spoken = self.wanted | (words(want) - SEARCHING - VAGUE)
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
            name = own_words(control)
            around = _around(control)
            # "Delete" deletes what the page is about, unless it is in a row that says otherwise.
            adds_another_thing = name & ADDING and name - ADDING
            if self.does_as_wanted(control) and not adds_another_thing and not control.is_in_rows:
                around.append((self._subject, 0.6))
            scent = self._fit(name, around) * (0.8 + 0.2 * verbatim)
            # The right row is of little use to a button that does something else to it.
            actions = name & (ACTIONS | DISMISSING)
            is_other_action = actions and not overlap(name, self._spoken)
            self._scents[place] = scent / 2 if is_other_action else scent
        return self._scents[place]

    def does_as_wanted(self, control: Control) -> bool:
        """Tell whether a control's label has the action that the want asks for."""
        return bool(overlap(own_words(control) & ACTIONS, self.wanted & ACTIONS))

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
        return self._fit(words(text), [])

    def _fit(self, name: frozenset[str], around: _Around) -> float:
        if name in self._new_values:
            return 0.8
        found = 0.0
        for word, weight in self._weights.items():
            fits = [likeness(word, name), *(likeness(word, near) * by for near, by in around if near)]
            found += weight * max(fits) * (1 if word in self.wanted else 0.5)
        if not found:
            return 0
        # Most is how much of the want the control covers, and the rest how little else its name says.
        wanted_part = sum(_weight(word) * likeness(word, self._spoken) for word in sorted(name))
        exactness = wanted_part / max(sum(map(_weight, sorted(name))), 1)
        covered = found / self._total
        return 0.7 * min(covered, 0.85 + 0.15 * min(covered / 2, 1)) + 0.3 * exactness


def _weight(word: str) -> float:
    if word in VAGUE:
        return 0.25
    return 0.6 if word in PARTS else 1
