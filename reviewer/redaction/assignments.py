"""Finds a secret by the name that it is given: `?token=…`, `"password": "…"`, `Bearer …` or a form's field.

The less sure the name and the looser the wording, the more the value itself must look like a secret. So
`?password=tulip` loses its value, and `Password: required` and `?code=US` keep theirs.
"""

import re
from collections.abc import Callable, Collection, Iterator

from reviewer.redaction.names import is_secret_name, suspicion_of
from reviewer.redaction.randomness import has_both_cases
from reviewer.redaction.shapes import REMOVED, is_opaque, numbered_mark
from reviewer.redaction.spans import Span

_OPENING = 100
_NAME = re.compile(
    r"""(?<![\w-])(?P<name>(?i:(?:api|access|secret|private)\ (?=key\b))?[\w-]{1,64}(?:\[[\w-]{0,32}\])?)
    (?P<sign>(?:["']|\ provided)?\ {0,2}(?:=>|:=|=(?!=)|:(?!:))[ \t]{0,2}
        |(?P<pair>["'],\ ?(?:["']value["']:\ ?)?|>)|\s{1,2}(?:is\ |was\ )?(?=["']|\S{6}))""",
    re.VERBOSE,
)
_IN_QUERY = re.compile(r"""[^&#\s"<>]*""")
_QUOTED = re.compile(r"""(?:"((?:[^"\\\n]|\\.)*)|'((?:[^'\\\n]|\\.)*))""")
_IN_PATH = re.compile(r"""[^&#;/?\s"<>]*""")
_ONE_PIECE = re.compile(r"(?:[\w+~-]|%2[Bb])+(?:=|%3[Dd]){0,2}")
_BARE = re.compile(r"""[^\s"'<>]*""")
_CLOSING = ".,;:)]}'\\"
_MARK = re.compile(r"(?:\[(?:typed|removed(?:-\w+)?)\]?|\$?\{[^{}]*\}?)[.,;:)\]}'\\]*")
_NO_VALUE = frozenset({"", "true", "false", "null", "none", "nil", "undefined"})
# A date, a time, a measure, a line of a file, or code that fetches the value.
_ORDINARY = re.compile(
    r"\d{4}-\d\d-\d\d[\dT:.Z+-]*|\d\d?:\d\d[\d:.]*|[\d.]+(?:ms|s|px|%)"
    r"|[\w./-]{1,30}\.[a-z]{1,4}[:\d]*|[A-Za-z_.-]+[(\[].*"
)
# Such as PROJ-1234, SUMMER24 or item_42.
_LABEL = re.compile(r"(?:[A-Z]{2,12}|[A-Za-z]{1,12}[_-])\d{1,8}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_ID_NAME = re.compile(r"(?i:(?:\b|_)(?:u?u?id|guid|v|commit|sha|rev|ref|version))$|[a-z]Id$")
_FIELD = re.compile(r"<(?:input|meta)\b[^<>]*", re.IGNORECASE)
_FIELD_NAME = re.compile(r"""\s(?:name|id|type|autocomplete)=["']?([^\s"']+)""", re.IGNORECASE)
_FIELD_VALUE = re.compile(r"""\s(?:value|content)=(?:"([^"]+)|'([^']+)|([^\s"']+))""", re.IGNORECASE)
# How a test runner's log shows what it typed.
_FILLING = re.compile(
    r"""\b(?:fill|pressSequentially|send_?[kK]eys)\((?:(["'])[^\n,]{1,80}\1,\ ?)?(?=["'])"""
)
_PASSWORD = re.compile(r"pass(?:w|phrase|code)|pwd|secret", re.IGNORECASE)


def _not_tiny(value: str) -> bool:
    return len(value) > 3


def _unlike_a_word(value: str) -> bool:
    has_digit = any(map(str.isdigit, value))
    return not _ORDINARY.fullmatch(value) and ((len(value) >= 6 and has_digit) or is_opaque(value, 8))


def _unlike_a_label(value: str) -> bool:
    return _unlike_a_word(value) and not _LABEL.fullmatch(value)


def _unlike_an_id(value: str) -> bool:
    return _like_a_token(value) and not _UUID.fullmatch(value)


def _like_a_password(value: str) -> bool:
    is_mixed = has_both_cases(value) and any(map(str.isdigit, value))
    return len(value) >= 8 and _unlike_a_word(value) and (is_mixed or is_opaque(value, 8))


def _like_a_token(value: str) -> bool:
    return _ONE_PIECE.fullmatch(value) is not None and is_opaque(value, 16)


def _nothing(value: str) -> bool:
    return False


# For each wording, the test that a value must pass under a name of each suspicion, from none to sure.
_Tests = tuple[Callable[[str], bool], ...]
_PARAMETER: _Tests = (_unlike_an_id, _unlike_a_label, _not_tiny, bool)
_ID_PARAMETER: _Tests = (_nothing, *_PARAMETER[1:])
_KEPT_PARAMETER: _Tests = (_nothing, _nothing, _like_a_password, _unlike_a_word)
_ASSIGNMENT: _Tests = (_nothing, _like_a_token, _unlike_a_word, bool)
_HEADING: _Tests = (_nothing, _like_a_token, _like_a_password, _unlike_a_word)
_SENTENCE: _Tests = (_nothing, _nothing, _like_a_token, _like_a_password)
_ATTRIBUTE: _Tests = (_nothing, _nothing, _like_a_token, _like_a_password)


def named_secrets(text: str, keep_query: Collection[str]) -> Iterator[Span]:
    """Find the values that their names give away."""
    done = 0
    for match in _NAME.finditer(text):
        name, suspicion = match["name"].lower(), suspicion_of(match["name"])
        if match.start() < done or not (suspicion or match["sign"] == "=" or name == "basic"):
            continue
        tests = _tests_for(match, keep_query)
        test = tests[suspicion]
        if name == "bearer" and tests is _SENTENCE:
            test = _unlike_a_word
        elif name == "basic" and tests is _SENTENCE:
            test = _like_a_token
        if test is _nothing:
            continue
        in_query = tests in (_PARAMETER, _ID_PARAMETER, _KEPT_PARAMETER)
        # Only its start is tested, or each name in an endless line would read all the rest.
        opening = text[slice(*_value_after(match, in_query, match.end() + _OPENING))]
        if opening.lower() not in _NO_VALUE and not _MARK.fullmatch(opening) and test(opening):
            start, done = _value_after(match, in_query, len(text))
            may_be_an_id = test is _unlike_an_id or tests is _KEPT_PARAMETER or tests is _ATTRIBUTE
            tells_apart = may_be_an_id and _like_a_token(opening)
            yield Span(start, done, numbered_mark(text[start:done]) if tells_apart else REMOVED)
    if "<" in text:
        yield from _in_fields(text)
    if "(" in text and _PASSWORD.search(text):
        for match in _FILLING.finditer(text):
            start, end = _value_after(match, False, len(text))
            if start < end and not _MARK.fullmatch(text, start, end):
                yield Span(start, end, REMOVED)


def _tests_for(match: re.Match[str], keep_query: Collection[str]) -> _Tests:
    name, sign, text = match["name"], match["sign"], match.string
    before = text[max(0, match.start() - 11) : match.start()]
    is_quoted = text.startswith(("'", '"'), match.end())
    if sign == "=" and before.endswith(("?", "&", "#", ";")) and not is_quoted:
        if name in keep_query:
            return _KEPT_PARAMETER
        return _ID_PARAMETER if _ID_NAME.search(name) else _PARAMETER
    if before.endswith("[") or name.startswith(("data-", "aria-")):
        return _ATTRIBUTE
    # A parser's "unexpected token" is a piece of source code.
    if before.lower().endswith("expected ") or match["pair"]:
        return _SENTENCE
    if sign == "=" or (is_quoted and (sign[0] != " " or "=" in sign or _PASSWORD.search(name))):
        return _ASSIGNMENT
    is_selector_or_file = before.endswith(("#", ".", "/"))
    return _HEADING if sign.endswith((": ", "= ", ":\t")) and not is_selector_or_file else _SENTENCE


def _value_after(match: re.Match[str], in_query: bool, limit: int) -> tuple[int, int]:
    if quoted := _QUOTED.match(match.string, match.end(), limit):
        return quoted.span(quoted.lastindex or 0)
    pattern = _IN_QUERY if in_query else _BARE
    if in_query and match.string[match.start() - 1] == ";":
        pattern = _IN_PATH
    bare = pattern.match(match.string, match.end(), limit)
    return match.end(), match.end() + len(bare[0].rstrip(_CLOSING) if bare else "")


def _in_fields(text: str) -> Iterator[Span]:
    """Find the values of password fields and hidden tokens in HTML."""
    for field in _FIELD.finditer(text):
        names = _FIELD_NAME.findall(field[0])
        is_choice = not {"submit", "button", "checkbox", "radio"}.isdisjoint(names)
        if any(map(is_secret_name, names)) and not is_choice:
            for value in _FIELD_VALUE.finditer(text, *field.span()):
                yield Span(*value.span(value.lastindex or 0), REMOVED)
