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
_ABOUT_A_THING = re.compile(
    r"(?i)(?:open|see|view|show|read|go|visit|delete|remove|choose|select|pick|mark)\b"
)


class Quotations:
    """`values` are the texts to type, in their order."""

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
        self._only_refers = _ABOUT_A_THING.match(plainly(want)) is not None

    def names(self, label: str) -> bool:
        """Tell whether the want has all the words of an option's label."""
        return bool(words(label) - vocabulary.VAGUE - vocabulary.ACTIONS) and words(label) <= words(
            self._want
        )

    def sought_words(self) -> str:
        """What to put into a search box: the words that name a particular thing."""
        asked = re.sub(r"(?i)^.*?\b(search|find)\b( for\b)?", "", plainly(self._want))
        spoken = [word for word in re.findall(r"[\w'-]+", asked) if words(word) - vocabulary.VAGUE]
        return " ".join([word for word in spoken if not words(word) <= vocabulary.KNOWN][:3] or spoken)

    def moves(
        self, controls: Sequence[Control], scent: Scent, form_fit: float, given: Collection[Fact]
    ) -> Iterator[Scored]:
        """Offer the best field of one form for each value."""
        fields = [control for control in controls if control.kind == "field" and not control.read_only]
        for value in self.values:
            takers = [
                c
                for c in fields
                if c.value != value.value and forms.can_hold(c, value.value) and forms.suits(c, value.value)
            ]
            if value not in given and takers:
                fits = [
                    (self._fit(value, field, scent, form_fit) - 0.001 * place, field)
                    for place, field in enumerate(takers)
                ]
                fit, field = max(fits, key=lambda entry: entry[0])
                yield fit, forms.fill(field, value)._replace(scent=min(max(fit, 0), 1))

    def _fit(self, value: Fact, field: Control, scent: Scent, form_fit: float) -> float:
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
        if forms.is_search(field):
            if self._naming & vocabulary.SEARCHING:
                return 0.7 + 0.3 * named + 0.3 * form_fit
            return 0.3 if self._only_refers else -0.2
        if field.type == "password" and named < 0.7:
            return -1
        if field.value:
            # The field may also be known by the old value, which the want repeats.
            old = words(field.value)
            holds_old = overlap(old, scent.wanted) if self._is_edit and len(old) <= 8 else 0
            if self._only_refers or max(named, holds_old) < 0.45:
                return -0.1 if self._is_edit else -1
            return 0.4 + 0.6 * max(named, holds_old) + 0.2 * min(named, holds_old) + 0.3 * form_fit
        eagerness = 0.1 if self._only_refers or self._is_edit else 0.35
        return eagerness + 0.6 * named + 0.6 * form_fit + 0.05 * field.required
