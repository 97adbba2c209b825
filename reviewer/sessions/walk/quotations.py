"""The values in a want, as in "Rename the boat to 'Petrel'", and the fields that they are for."""

import re
from collections.abc import Collection, Iterator, Sequence

from reviewer.sessions.walk import forms, vocabulary
from reviewer.sessions.walk.goals import Fact
from reviewer.sessions.walk.scent import Scent, own_words
from reviewer.sessions.walk.sight import Control, Scored
from reviewer.sessions.walk.vocabulary import overlap, plainly, words

_QUOTATION = re.compile(r"""["“]([^"”]+)["”]|(?<!\w)['‘](.+?)['’](?!\w)""")
# People often leave the quotation marks off a name or a number at the end.
_BARE_VALUE = re.compile(r"\b(?:(?:called|named|titled) ([A-Z\d].*?)|to (\d[\d.,:-]*?))\.?$")
_LONG_TEXT = words("text")
_ABOUT_A_THING = re.compile(
    r"(?i)(?:open|see|view|show|read|go|visit|delete|remove|choose|select|pick|mark)\b"
)


class Quotations:
    """`values` are the texts to type, in their order.

    `new_values` are those that can't name something to look for, and `aim` is the want without them.
    """

    def __init__(self, want: str) -> None:
        found = list(_QUOTATION.finditer(want)) or list(_BARE_VALUE.finditer(want))
        self._want = want
        self._is_edit = bool(words(plainly(want)) & vocabulary.EDITING)
        # In "Rename 'A' to 'B'", the first only says which thing is meant.
        if self._is_edit and (
            new := [at for at in found if re.search(r"(?i)\b(to|as|with|into) $", want[: at.start()])]
        ):
            found = new
        self._leads = {
            Fact("", at[1] or at[2]): words(" ".join(want[: at.start()].split()[-3:])) for at in found
        }
        self.values = list(self._leads)
        rest = want
        for at in found:
            rest = rest.replace(at[1] or at[2], " ")
        self._naming = words(plainly(rest)) | words(rest)
        if re.search(r"(?i)\b(called|named|titled)\b", want):
            self._naming |= words("name")
        self._renames = words("rename") <= self._naming
        self._only_refers = _ABOUT_A_THING.match(plainly(want)) is not None
        self._only_seeks = bool(vocabulary.first_word(plainly(want)) & vocabulary.SEARCHING)
        lead_in = r"(?i)\b(to|as|with|into) $" if self._is_edit else r"(?i)\b(called|named|titled|saying) $"
        self.aim, self.new_values = want, []
        for at in found:
            is_last = not words(want[at.end() :])
            if re.search(lead_in, want[: at.start(at.lastindex or 0)].rstrip("'\"‘“")) and is_last:
                self.aim, self.new_values = want[: at.start()], [at[1] or at[2]]
        if self._only_refers:
            self.aim, self.new_values = want, []

    def names(self, label: str) -> bool:
        """Tell whether the want has all the words of an option's label."""
        return bool(words(label) - vocabulary.VAGUE - vocabulary.ACTIONS) and words(label) <= words(
            self._want
        )

    def sought_words(self, most: int) -> str:
        """What to put into a search box: the words that name a particular thing."""
        asked = re.sub(r"(?i)^.*?\b(search|find)\b( for\b)?", "", plainly(self._want))
        spoken = [word for word in re.findall(r"[\w'-]+", asked) if words(word) - vocabulary.VAGUE]
        named = [
            word.removesuffix("'s") for word in spoken if words(word) & vocabulary.proper_names(self._want)
        ]
        rare = [word for word in spoken if not words(word) <= vocabulary.KNOWN]
        return " ".join((named or rare)[:most] or (spoken if most > 1 else []))

    def moves(
        self,
        controls: Sequence[Control],
        scent: Scent,
        form_fit: float,
        given: Collection[Fact],
        summoned: Collection[str],
    ) -> Iterator[Scored]:
        """Offer the best field of one form for each value. The wanted action brought up the `summoned`."""
        fields = [control for control in controls if control.kind == "field" and not control.read_only]
        for value in self.values:
            takers = [
                c
                for c in fields
                if c.value != value.value and forms.can_hold(c, value.value) and forms.suits(c, value.value)
            ]
            if value not in given and takers:
                fits = [
                    (self._fit(value, field, scent, form_fit, field.key in summoned) - 0.001 * place, field)
                    for place, field in enumerate(takers)
                ]
                fit, field = max(fits, key=lambda entry: entry[0])
                yield fit, forms.fill(field, value)._replace(scent=min(max(fit, 0), 1))

    def _fit(self, value: Fact, field: Control, scent: Scent, form_fit: float, is_summoned: bool) -> float:
        label = own_words(field) - vocabulary.ACTIONS or own_words(field)
        label -= vocabulary.VAGUE
        hinted = max(
            (
                vocabulary.likeness(word, words(field.hints))
                for word in self._naming - vocabulary.VAGUE - vocabulary.ACTIONS
            ),
            default=0,
        )
        named = max(overlap(label, self._naming), 0.6 * hinted) + 0.2 * overlap(label, self._leads[value])
        if (kind := forms.kind_of(value.value)) and kind in words(f"{field.name} {field.type}"):
            named = max(named, 0.8) + 0.2
        if field.type == "textarea":
            named = max(named, 0.7 * overlap(_LONG_TEXT, self._naming))
        if forms.is_search(field):
            if self._naming & vocabulary.SEARCHING:
                return 0.7 + 0.3 * named + 0.3 * form_fit
            return 0.3 if self._only_refers else -0.2
        if self._only_seeks and field.value and not named:
            return -1
        is_prose = field.type == "textarea" and len(field.value.split()) > 5
        if (field.type == "password" and named < 0.7) or (self._renames and is_prose):
            return -1
        # The field that an editor opens with is the one that it is about.
        welcome = 0.25 + 0.15 * field.focused if is_summoned and not self._only_refers else 0
        if field.value:
            # The field may also be known by the old value, which the want repeats.
            old = words(field.value)
            known = scent.wanted | (scent.subject if self._renames else frozenset())
            holds_old = 0.85 * overlap(old, known) if self._is_edit and len(old) <= 8 else 0
            if self._only_refers or max(named, holds_old) < 0.45:
                is_open = (
                    self._is_edit or field.focused or (field.type == "textarea" and not self._only_refers)
                )
                return max(2 * welcome - 0.1, 0.45 * (field.type == "textarea")) if is_open else -1
            return welcome + 0.4 + 0.6 * max(named, holds_old) + 0.2 * min(named, holds_old) + 0.3 * form_fit
        # A thing's name is changed where the old one stands, or in a field for a new one.
        is_no_name = self._renames and label and not label & words("name new title")
        if is_no_name or (self._is_edit and not named and not is_summoned):
            return -0.1
        is_doubtful = self._only_refers or (self._is_edit and named < 0.7)
        eagerness = 0.1 if is_doubtful or (field.region and not is_summoned) else 0.35
        return welcome + eagerness + 0.6 * named + 0.6 * form_fit + 0.05 * field.required
