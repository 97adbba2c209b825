"""Information scent: how well the words of a control fit the words of what a persona wants."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import snowballstemmer

from reviewer.sessions.walk.sight import Control

STRONG_SCENT = 0.35
_STEMMER = snowballstemmer.stemmer("english")
_FILLER_WORDS = """
a an the my your our their his her its i me we you it this that these those to of for in on at by as
with from and or then is are be was some please s into so if has have do does what which
"""
_FILLERS = frozenset(_FILLER_WORDS.split())
# Phrases that mean one thing, and whose words would mislead apart.
_PHRASES = (
    (r"\b(log|sign)[ _-]?(in|on)\b", "login"),
    (r"\b(log|sign)[ _-]?(out|off)\b", "logout"),
    (r"\bsign[ _-]?up\b|\bcreate (an |my |your )?account\b", "signup"),
    (r"\bcheck[ _-]?out\b", "checkout"),
    (r"\be-mail\b", "email"),
    (r"\bto-do", "todo"),
    (r"\buser[ _-]name\b", "username"),
    (r"\b(zip|post|postal)[ _-]?code\b", "postcode"),
    (r"\b(sur|family[ _-]?|last)name\b|\blname\b", "last name"),
    (r"\b(fore|given[ _-]?|first)name\b|\bfname\b", "first name"),
    (r"^\s*[×✕✖x]\s*$", "close"),
    (r"^\s*\+\s*$", "increase"),
    (r"^\s*[-−–]\s*$", "decrease"),
    (r"^\s*[›»→>]\s*$", "next"),
    (r"^\s*[‹«←<]\s*$", "previous"),
    (r"☰", " menu "),
)
_SYNONYMS = """
add new create; delete remove destroy trash discard erase; edit change modify update rename;
complete done finish toggle tick check mark; cart basket bag trolley; buy purchase order checkout pay;
settings preferences options configure; search find query q filter term keyword lookup;
signup register join; account profile; help support faq; save keep bookmark favourite favorite;
contact message; submit send; price cost pricing plan; username user login email;
password pass pwd passphrase;
phone telephone tel mobile; postcode zip; quantity qty amount; todo task item; close dismiss;
active unfinished remaining; docs documentation guide manual; increase increment more plus; book reserve;
download export; upload attach import; city town; comment note message; start begin
"""


@lru_cache(maxsize=50_000)
def words(text: str) -> frozenset[str]:
    """Return the stems of the words that carry meaning. `lastName` and `last-name` are two words each."""
    return frozenset(map(_stem, _written_words(text)))


@lru_cache(maxsize=50_000)
def _written_words(text: str) -> frozenset[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    for pattern, meaning in _PHRASES:
        text = re.sub(pattern, meaning, text)
    # Chinese and Japanese have no spaces, so each character stands for a word.
    return frozenset(re.findall(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+", text)) - _FILLERS


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


_RELATED = [words(group) for group in _SYNONYMS.split(";")]
_VAGUE = words(
    "see show view open go get look visit read use make take only all page click press choose select"
)
ONWARD = words("continue next finish proceed confirm submit ok yes apply save start go done sure")
_RISKY = words(
    "cancel delete remove destroy logout reset clear discard unsubscribe deactivate back previous no"
)
DISMISSING = words("accept agree allow close dismiss ok okay got understand thanks later skip reject decline")


@lru_cache(maxsize=50_000)
def likeness(word: str, others: frozenset[str]) -> float:
    """Return 1 if the word is among the others, less if a synonym or a longer form is, and else 0."""
    if word in others:
        return 1
    if any(word in group and group & others for group in _RELATED):
        return 0.7
    for other in others:
        short, long = sorted((word, other), key=len)
        if len(short) >= 4 and (long.startswith(short) or long.endswith(short)):
            return 0.5
    return 0


def overlap(these: frozenset[str], those: frozenset[str]) -> float:
    """Return the share of these words that are found among those."""
    return sum(likeness(word, those) for word in these) / len(these) if these else 0


def own_words(control: Control) -> frozenset[str]:
    """Return the words that a control goes by: its name, or its markup if it has none."""
    return (
        words(control.name)
        or words(control.text_before if control.kind == "field" else "")
        or words(control.hints)
    )


class Scent:
    """Scores the controls of one page for one want. A word that many of them share counts for less."""

    def __init__(self, want: str, controls: Iterable[Control]) -> None:
        self.wanted = words(want)
        self._written = _written_words(want)
        names = {own_words(control) for control in controls}
        uses = Counter(word for name in names for word in name & self.wanted)
        # Sorted, because a sum of floats depends on their order, and a set's order differs between runs.
        self._weights = {word: _weight(word) / max(uses[word], 1) ** 0.3 for word in sorted(self.wanted)}
        self._total = sum(self._weights.values())

    def of(self, control: Control) -> float:
        """Return the scent of a control, from 0 to 1."""
        around = [(words(control.row), 0.9 if control.ambiguous else 0.4)]
        if control.kind == "field" or not words(control.name):
            around.append((words(control.hints), 0.7))
        # Stems can't tell "Save this place" from "Saved places", so the words as written count too.
        written = _written_words(control.name)
        verbatim = len(written & self._written) / len(written) if written else 0.7
        return self._fit(own_words(control), around) * (0.7 + 0.3 * verbatim)

    def is_risky(self, control: Control) -> bool:
        """Tell whether a control undoes or destroys something, though the want doesn't ask for that."""
        risks = own_words(control) & _RISKY
        return bool(risks) and not overlap(risks, self.wanted)

    def of_text(self, text: str) -> float:
        """Return the scent of an option or other plain label."""
        return self._fit(words(text), [])

    def _fit(self, name: frozenset[str], around: list[tuple[frozenset[str], float]]) -> float:
        found = 0.0
        for word, weight in self._weights.items():
            found += weight * max([likeness(word, name), *(likeness(word, near) * by for near, by in around)])
        if not found:
            return 0
        # Half is how much of the want the control covers, and the rest how little else its name says.
        wanted_part = sum(_weight(word) * likeness(word, self.wanted) for word in sorted(name))
        exactness = wanted_part / max(sum(map(_weight, sorted(name))), 1)
        return 0.65 * found / self._total + 0.35 * exactness


def _weight(word: str) -> float:
    return 0.25 if word in _VAGUE else 1
