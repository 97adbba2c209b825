"""What a finding is, apart from where it stands: its text without lines, ports, counts and generated ids.

Fingerprints and digests are stored in tables and rulings. So a change to a pattern here turns stored
findings into new ones, and needs a new prefix or key.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

# An imported fingerprint starts with where it came from. One without either start is the user's own.
FROM_TEXT = "text:"
FROM_TOOL = "tool:"

_COMPACT = json.JSONEncoder(separators=(",", ":"))
_PORT = re.compile(r"(//[\w.-]+|localhost|127\.0\.0\.1|\[::1\]):\d{2,5}\b")
_FRAMEWORK_ID = re.compile(
    r"""\\?[:«][rR][0-9a-zA-Z]{1,8}\\?[:»]|_[rR]_[0-9a-zA-Z]{1,8}_
    |(?<![\w-])(?:mui|mat|cdk|radix|headlessui|react-select|react-aria|downshift|rc|ext|yui|ui-id|el-id|gwt-uid
        |pn_id|pv_id|ng|__BVID_)[-_](?:[a-z_-]*\d)+(?![a-zA-Z])
    |(?<![\w-])(?:ember|react-aria|j_idt|ext-gen|yui_)\d[\d_-]*
    |(?<![\w-])(?:css|jsx|svelte|data-v|_ngcontent|_nghost)-(?=[a-z-]*\d)[a-z0-9-]{5,}""",
    re.VERBOSE,
)
# A long number, a hash, or a word in which letters and digits keep alternating.
_SERIAL = re.compile(
    r"""[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}
    |(?<![a-z0-9])(?=[a-z0-9]{6})[a-z]*(?:\d+[a-z]+){1,40}\d[a-z0-9]*
    |(?<![a-z0-9])(?=[a-f]*\d)[0-9a-f]{6,}(?![a-z0-9])|\d{4,}""",
    re.VERBOSE | re.IGNORECASE,
)
_ID_ATTRIBUTE = re.compile(
    r"""\s(?:id|for|class|nonce|headers|aria-[a-z]+|data-[\w-]+)=(?:"[^"]*"|'[^']*')"""
)
_POSITION = re.compile(
    r""":(?:nth|first|last|only)-(?:last-)?(?:child|of-type|match)(?:\([^()]{0,40}\))?|:eq\(\d+\)|\[\d+\]
    |>>\s?nth=-?\d+|\b(?:line|row|column|col)s?\s\d+|^L?\d+(?:[:,-]\d+)*$|(?<=\w)(?::\d+){1,2}$""",
    re.VERBOSE | re.IGNORECASE,
)
_LINE_IN_TEXT = re.compile(r"(\b(?:line|column|col)s?:?\s|\.[a-z]{1,5}:)\d+(?:[:-]\d+)*", re.IGNORECASE)
# Text in quotes is a name or a value, so the patterns for numbers match it first, and it is kept.
_QUOTED = r"""(`[^`]{0,200}`|"[^"]{0,200}"|(?<!\w)'[^']{0,200}')"""
_FIGURE = r"(?<![\w#.-])\d+(?:[.,]\d+)*"
_COUNT = re.compile(rf"{_QUOTED}|{_FIGURE}(?=%|/\d|\s[^\W\d])|(?:(?<=\bof\s)|(?<=\d/))\d+")
_NUMBER = re.compile(rf"{_QUOTED}|{_FIGURE}")
_PLURAL = re.compile(rf"{_QUOTED}|(?<=\w)s\b")
_OPENING_TAG = re.compile(r"""<[a-zA-Z](?:"[^"]*"|'[^']*'|[^"'>])*>""")


def digest(value: Any) -> str:
    """Make a short hash of anything that JSON can hold."""
    return hashlib.sha256(_COMPACT.encode(value).encode()).hexdigest()[:16]


def steady(text: str) -> str:
    """Remove what differs between two runs of the same app: ports, and the ids that frameworks count out."""
    return _FRAMEWORK_ID.sub("#", _PORT.sub(r"\1", " ".join(text.split())))


def _masked(pattern: re.Pattern[str], text: str, mask: str = "#") -> str:
    return pattern.sub(lambda match: match[1] or mask, text)


@lru_cache(maxsize=1024)
def wording(summary: str) -> str:
    """Return a message without line numbers, and without counts such as the 3 in "3 users"."""
    text = _LINE_IN_TEXT.sub(r"\1#", steady(summary))
    uncounted = _masked(_COUNT, text)
    if uncounted == text:
        return text
    # A final s comes and goes with a count of one.
    return re.sub(r"(#\s(?:\w+\s)?\w+)", lambda match: _masked(_PLURAL, match[1], ""), uncounted)


def without_serials(text: str) -> str:
    """Remove long numbers and hashes from ids and selectors. They are probably generated, but may not be."""
    return _SERIAL.sub("#", text)


@lru_cache(maxsize=1024)
def without_position(element: str) -> str:
    """Remove from an element whatever says where it stands among others, such as a line or :nth-child."""
    return _FRAMEWORK_ID.sub("#", _POSITION.sub("", element))


def _outline(snippet: str) -> str:
    """Reduce HTML to the opening tag, and the text of an element that holds no other.

    A container's snippet shows its children, and so changes when something else is planted inside it.
    """
    tag = _OPENING_TAG.match(snippet)
    if tag is None:
        return snippet
    inside = snippet[tag.end() :].partition("</")[0]
    text = "" if "<" in inside else _masked(_NUMBER, inside)
    return _ID_ATTRIBUTE.sub(lambda match: without_serials(match[0]), tag[0]) + text.strip()


@lru_cache(maxsize=1024)
def text_fingerprint(summary: str, snippet: str, element: str) -> str:
    """Make a fingerprint from the message and the snippet. Without a snippet, the element stands in."""
    message = _masked(_NUMBER, wording(summary))
    for serial in _SERIAL.findall(element):
        message = message.replace(serial, "#")
    thing = _outline(steady(snippet)) or without_serials(without_position(element))
    return FROM_TEXT + digest([message, thing])


def tool_fingerprint(values: Mapping[str, str], summary: str = "") -> str:
    """Make one fingerprint of a tool's own. Where those are only partial, give the message too."""
    return FROM_TOOL + digest([sorted(values.items()), _masked(_NUMBER, wording(summary))])


def fingerprint_of(finding: Mapping[str, Any]) -> str:
    """Return the finding's own fingerprint, or else make one from its text."""
    texts = (finding.get(column) or "" for column in ("summary", "snippet", "element"))
    return finding.get("fingerprint") or text_fingerprint(*texts)
