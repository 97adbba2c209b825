"""Finds secrets that nobody named: by how they are written, and by the word that stands before them."""

import re
from collections.abc import Iterator

from reviewer.common.fingerprints import digest
from reviewer.redaction.randomness import has_both_cases, is_hex, is_random
from reviewer.redaction.spans import Span

REMOVED = "[removed]"
# 128 bits take 22 characters of base 64. Ids are shorter: Firebase's have 20, and Nano ID's 21.
_SHORTEST_TOKEN = 22
# In one letter case they take more, and so do ids: a ULID has 26.
_SHORTEST_IN_ONE_CASE = 28
_SHORTEST_IN_A_LINK = 12

_RUN = re.compile(r"(?:(?<![A-Za-z0-9_%-])|(?<=%[0-9A-Fa-f]{2}))[A-Za-z0-9_-]{22,}(?:={1,2}(?![\w\"']))?")
_BASE64 = re.compile(r"(?<![\w+/.%-])[A-Za-z0-9+/]{32,}={0,2}")
_PART = re.compile(r"[A-Za-z0-9]{22,}")
_PLAIN_FOLDER = re.compile(r"^/|(?:^|/)[A-Z]?[a-z]{3,}/")
_ISSUED = re.compile(
    r"""(?<![\w-])(?:eyJ[\w-]{8,}(?:\.[\w-]*){2,4}
    |(?:AKIA|ASIA)[0-9A-Z]{16}\b
    |(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k_(?:live|test)_|whsec_|sk-|npm_|hf_|shpat_|AIza|ya29\.)
        (?=[\w-]{0,40}\d)(?=[\w-]{0,40}[A-Za-z0-9]{12})[\w-]{16,})
    |-----BEGIN\ [A-Z ]{0,20}PRIVATE\ KEY-----(?s:.*?)(?:-----END\ [A-Z ]{0,20}PRIVATE\ KEY-----|\Z)""",
    re.VERBOSE | re.ASCII,
)
# A link that was sent by mail. Django puts the user's id between the word and the token.
_MAILED_LINK = re.compile(
    r"""[/_-](?:reset|invit(?:e|ation)|verif(?:y|ication)|confirm(?:ation)?|activat(?:e|ion)|magic|unsubscribe
    |recover|token|secret|password|auth|login)s?(?:[_-][a-z]{1,12})?/(?:\w{1,8}/)?([\w-]+)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# After these words there may as well be a record's id, which is a UUID or is short.
_SHARED_LINK = re.compile(
    r"/(?:share|sign-?in|session|join|accept|download|(?:web)?hook|(?:api-)?key|sso|ticket|otp|claim|redeem)s?"
    r"/([0-9A-Za-z]{16,})(?![\w-])"
)
_CREDENTIALS = re.compile(r"""(?<=://)[^/?#\s"<>]*@""")
# What Java and ASP.NET add to a path when cookies are off. The page is the same without it.
_PATH_SESSION = re.compile(
    r"(?<!&amp);(?:(?:j|php)?sess(?:ion)?(?:_?id)?|sid|cfid|(?:cf)?token)=[\w.!:%+=\[\]-]*|/\(S\(\w+\)\)",
    re.IGNORECASE,
)
_COOKIES = re.compile(
    r"""\bcookies?["']?:\ ?["']?
    ((?:[^\s=;"']{1,100}=(?:"[\w%+/=.-]+"|[^\s;"']*)(?:;\ ?(?=[^\s=;"']{1,100}=))?)+)""",
    re.VERBOSE | re.IGNORECASE,
)
_AUTHORIZATION = re.compile(
    r"""\bauthorization["']?[:=]\ ?["']?((?:basic|bearer|token|negotiate|ntlm|api-?key)\ [^\s"']+
    |(?:digest|oauth|aws4-\S{1,20})\ [^\n]+)""",
    re.VERBOSE | re.IGNORECASE,
)
_LOGIN = re.compile(r"\bcurl\b.{0,200}? (?:-u|--user) [\"']?[^\s:]{1,100}:([^\s\"']+)")
# Digits that aren't in groups are a card's only where a word says so.
_CARD = re.compile(
    r"""(?<![\w-])([3-6]\d{3}([ -])(?:\d{4}\2\d{4}\2\d{4}|\d{6}\2\d{5}))(?![\w-])
    |\b(?:[Cc]ard|cc)\W{1,3}([3-6]\d{14,15})\b""",
    re.VERBOSE,
)
_HOME = re.compile(
    r"""(?:(?<![\w.%~\]}-])(?<!href=")(?<!GET\ )(?<!POST\ )|(?<=file://))(?:/(?:home|Users)/[^/\s'"]+|/root(?=/))
    |\b[A-Za-z]:(?:\\+|/)(?:Users|Documents\ and\ Settings)(?:\\+|/)
        (?:[^\\/\n'"]{1,40}(?=[\\/])|[^\\/\s'"]+)""",
    re.VERBOSE,
)
# Few texts have these, and a search for them costs far less than one for the patterns that need them.
_LONG_WORD = re.compile(r"[\w+/.-]{16}|PRIVATE KEY")
_LINK_ENDING = re.compile(r"/[\w-]{12}")
_FOUR_DIGITS = re.compile(r"[3-6]\d{3}")
_HOME_WORD = re.compile("/home|/root|Users|Documents")


def numbered_mark(secret: str) -> str:
    """Make a mark that differs from secret to secret, so that two pages or elements stay two.

    Only a long random value gets one, since a short one could be guessed from its hash.
    """
    return f"[removed-{digest(secret)[:10]}]"


def shaped_secrets(text: str) -> Iterator[Span]:
    """Find tokens, keys, cookies, card numbers and the credentials in addresses."""
    if _LONG_WORD.search(text):
        yield from (Span(*match.span(), numbered_mark(match[0])) for match in _ISSUED.finditer(text))
        yield from _random_runs(text)
    if "/" in text and _LINK_ENDING.search(text):
        for match in (*_MAILED_LINK.finditer(text), *_SHARED_LINK.finditer(text)):
            if is_opaque(match[1], _SHORTEST_IN_A_LINK):
                yield Span(*match.span(1), numbered_mark(match[1]))
    lowered = text.lower()
    for sign, pattern in (("@", _CREDENTIALS), (";", _PATH_SESSION), ("(s(", _PATH_SESSION)):
        if sign in lowered:
            yield from (Span(*match.span(), "") for match in pattern.finditer(text))
    for sign, pattern in (("cookie", _COOKIES), ("authorization", _AUTHORIZATION), ("curl", _LOGIN)):
        if sign in lowered:
            yield from (Span(*match.span(1), REMOVED) for match in pattern.finditer(text))
    for match in _CARD.finditer(text) if _FOUR_DIGITS.search(text) else ():
        if _passes_luhn(re.sub(r"\D", "", match[0])):
            yield Span(*match.span(1 if match[1] else 3), REMOVED)


def home_folders(text: str) -> list[Span]:
    """Find the start of each path that gives away a user's name."""
    if not _HOME_WORD.search(text):
        return []
    return [Span(*match.span(), "~") for match in _HOME.finditer(text)]


def is_opaque(value: str, shortest: int) -> bool:
    """Tell whether a value is long and means nothing to a reader. Only its place says if it is a secret."""
    return len(value) >= shortest and (is_hex(value) or is_random(value))


def _random_runs(text: str) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        if has_both_cases(run[0]) and _is_token(run[0]):
            yield Span(*run.span(), numbered_mark(run[0]))
            continue
        for part in _PART.finditer(text, *run.span()):
            if _is_token(part[0]):
                yield Span(*part.span(), numbered_mark(part[0]))
    for run in _BASE64.finditer(text):
        is_path = _PLAIN_FOLDER.search(run[0]) and "+" not in run[0] and "=" not in run[0]
        if not is_path and has_both_cases(run[0]) and is_random(run[0]):
            yield Span(*run.span(), numbered_mark(run[0]))


def _is_token(run: str) -> bool:
    shortest = _SHORTEST_TOKEN if has_both_cases(run) else _SHORTEST_IN_ONE_CASE
    return len(run) >= shortest and not is_hex(run.removeprefix("0x").lower()) and is_random(run)


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(doubled) + sum(map(int, digits[::-2]))) % 10 == 0
