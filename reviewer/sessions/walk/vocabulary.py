"""The English that personas know: how to split text into words, and which words mean much the same."""

import re
from functools import lru_cache

import snowballstemmer

from reviewer.sessions.walk import english

_STEMMER = snowballstemmer.stemmer("english")
_PLAIN_FORMS = dict(pair.split(":") for pair in english.IRREGULAR.split())
_FILLERS = frozenset(english.FILLER_WORDS.split())


@lru_cache(maxsize=50_000)
def words(text: str) -> frozenset[str]:
    """Return the stems of the words that carry meaning. `lastName` and `last-name` are two words each."""
    return frozenset(map(_stem, written_words(text)))


@lru_cache(maxsize=50_000)
def written_words(text: str) -> frozenset[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    for pattern, meaning in english.PHRASES:
        text = re.sub(pattern, meaning, text)
    # Chinese and Japanese have no spaces, so each character stands for a word.
    return frozenset(re.findall(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+", text)) - _FILLERS


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # The stemmer would make "settings" the verb "set".
    return (
        "settings"
        if word in ("setting", "settings")
        else str(_STEMMER.stemWord(_PLAIN_FORMS.get(word, word)))
    )


@lru_cache(maxsize=10_000)
def pictured(icon: str) -> frozenset[str]:
    """Return the words that an icon such as "fa-plus" stands for, or else those of its name."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", icon).casefold()
    meanings = [meaning for pattern, meaning in english.ICONS if re.search(pattern, name)]
    return words(" ".join(meanings)) or words(name) & KNOWN or words(name)


@lru_cache(maxsize=1000)
def plainly(want: str) -> str:
    """Put a want into the words that buttons have."""
    plain = want.strip()
    for pattern, meaning in english.INTENTS:
        plain = re.sub(pattern, meaning, plain, flags=re.IGNORECASE)
    return plain


_RELATED = [words(group) for group in english.SYNONYMS.split(";")]


def _with_synonyms(text: str) -> frozenset[str]:
    """Return these words, with the rest of each group that one of them heads."""
    heads = {_stem(group.split()[0]): words(group) for group in reversed(english.SYNONYMS.split(";"))}
    return frozenset().union(*(heads.get(word, {word}) for word in words(text)))


_PLACES = [
    (words(line.partition(":")[0]), _with_synonyms(line.partition(":")[2]))
    for line in english.WHEREABOUTS.split(";")
]
VAGUE = words(
    "see show view open go get look visit use make take only all page click press choose select list "
    "what who whom where when site app whole tell"
)
# What is wanted of a thing is seldom on the way to it.
PARTS = words("text content value wording")
ADDING = _with_synonyms("add")
EDITING = _with_synonyms("edit")
DELETING = _with_synonyms("delete")
SEARCHING = words("search find filter")
SAVING = words(
    "save submit apply update create add send post confirm done ok publish insert finish run execute"
)
CHANGING = (
    ADDING | EDITING | DELETING | words("save submit send clear reset archive buy pay like vote toggle")
)
ACTIONS = (
    CHANGING | SEARCHING | words("sort copy export import restore enable disable login logout run share move")
)
ONWARD = words("continue next finish proceed")
AGREEING = words("yes confirm ok okay sure proceed continue")
REFUSING = words("cancel no close")
RISKY = DELETING | words(
    "cancel logout reset clear unsubscribe deactivate back previous no revert "
    "restart reboot shutdown purge wipe revoke ban uninstall"
)
DISMISSING = words("accept agree allow close dismiss ok okay got understand thanks later skip reject decline")
SECTIONS = frozenset().union(*(sections for _, sections in _PLACES))
SEEING = words("see show view open read look visit go list browse")
FOR_ROWS = DELETING | EDITING | words("copy move download archive share mark")
MENUS = words("menu more actions tools")
ASIDES = words(english.ASIDES)
ACCOUNT = _with_synonyms(english.ACCOUNT) - words("details control")
KNOWN = frozenset().union(*_RELATED, VAGUE, ACTIONS)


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
    return sum(likeness(word, those) for word in sorted(these)) / len(these) if these else 0


def may_hold(section: frozenset[str], wanted: frozenset[str]) -> bool:
    """Tell whether people would look for what is wanted under a label such as "Settings"."""
    things = (section & KNOWN) - ACTIONS - VAGUE - MENUS - words("site account")
    for wants, sections in _PLACES:
        # "Project settings" are no place for a user.
        other_things = things - sections
        if wants & wanted and sections & section and (not other_things or overlap(other_things, wanted)):
            return True
    return False


def first_word(text: str) -> frozenset[str]:
    """Return the stem of a text's first word, which in a want or a label is most often its verb."""
    return words(text.strip().partition(" ")[0])


def is_about_this(want: str) -> bool:
    """Tell whether a want is about the thing that is open, as "Close it" is."""
    return re.search(r"(?i)\b(it|its|this|her|him)\b(?! \w+['’]s)", want) is not None


def things_at_hand(want: str, earlier: str) -> frozenset[str]:
    """Return the words by which a want names the thing that the one before it opened, or "this" thing."""
    if not asks_for_action(want) or first_word(plainly(want)) & ADDING:
        return frozenset()
    named = words(" ".join(re.findall(r"(?i)\bthis (\w+)(?![\w'’])", want)))
    if first_word(plainly(earlier)) & (SEEING | SEARCHING):
        named |= words(" ".join(re.findall(r"(?i)\bthe (?:whole )?(\w+)(?: as\b| to\b|$)", want))) & words(
            earlier
        )
    return named - ACTIONS


@lru_cache(maxsize=1000)
def is_personal(want: str) -> bool:
    """Tell whether a want concerns one's own account, as "Change my password" does."""
    wanted = words(plainly(want))
    is_own = re.search(r"(?i)\b(my|myself|me)\b", want) and wanted & words(english.PERSONAL)
    return bool(is_own or wanted & words("logout password"))


@lru_cache(maxsize=1000)
def proper_names(want: str) -> frozenset[str]:
    """Return the words that pick out one thing, such as "Ana". A new value, after "to", is none."""
    if not first_word(plainly(want)) & (EDITING | DELETING | SEEING):
        want = re.sub(r"""(?<!\w)['"‘“].+?['"’”](?!\w)""", "", want)
    naming = re.split(r"\b(?:to|as|into|with|called|named|titled) (?=['\"‘“A-Z])", want)[0]
    return words(" ".join(re.findall(r"(?<=[ '\"‘“])[A-Z]\w+", naming)))


def asks_for_action(want: str) -> bool:
    """Tell whether a want begins with something to do, and not with something to see or to find."""
    return bool(first_word(plainly(want)) & (ACTIONS - SEARCHING))
