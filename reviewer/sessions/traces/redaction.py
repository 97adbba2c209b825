"""Removes typed text, cookies and home folders from what a trace says, before any of it is stored."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote, unquote_plus

MARK = "[typed]"
_SHORTEST = 3
# From this length a value is removed even from inside a longer word.
_DISTINCTIVE = 8
_LONGEST = 200
_HOME = re.compile(
    r"""(?:(?<![\w.%-])|(?<=file://))(?:/(?:home|Users)/[^/\s'"]+|/root(?=/))"""
    r"""|\b[A-Za-z]:(?:\\+|/)(?:Users|Documents and Settings)(?:\\+|/)"""
    r"""(?:[^\\/\n'"]{1,40}(?=[\\/])|[^\\/\s'"]+)"""
)
_COOKIE_HEADER = re.compile(r"(?i)\b((?:set-)?cookie|authorization): *\S+[= ][^\n]*")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#@\s]*@")
_SECRET_KEY = re.compile(r"(?i)token|secret|passw|pwd|sess|^sid$|auth(?!or)|api.?key|signature|^otp$|jwt")
_PARAMETER = re.compile(r"(?<=[?&#;])([^=&#?;/]*)=([^&#]*)")
_ADDRESS = re.compile(r"((?:[A-Za-z][\w+.-]*://[^/?#]*)?)(.*)", re.DOTALL)
_SEGMENT = re.compile(r"[^/?#&=;]+")


class Redactor:
    """Removes some values from text, in any letter case and however an address would spell them."""

    def __init__(self, values: Iterable[str]) -> None:
        self._values = {value.strip().casefold() for value in values} - {""}
        spelled = {line.strip() for value in values for line in (value, *value.splitlines())}
        # Each value, by a run of letters or digits that every spelling of it has.
        self._long = sorted(
            (value for value in spelled if len(value) >= _SHORTEST), key=lambda v: (-len(v), v)
        )
        self._clues = [
            max(re.findall("[a-z0-9]+", value[:_LONGEST].lower()), key=len, default="")
            for value in self._long
        ]
        self._short = [value for value in spelled if 0 < len(value) < _SHORTEST]

    def words(self, text: str) -> str:
        """Remove the values alone. One of under three characters is removed only where it is quoted."""
        if not self._values:
            return text
        lowered = text.lower()
        for value, clue in zip(self._long, self._clues, strict=True):
            if clue in lowered:
                text = MARK.join(re.sub(_pattern(value), MARK, part) for part in text.split(MARK))
        for value in self._short:
            text = text.replace(f"'{value}'", f"'{MARK}'").replace(f'"{value}"', f'"{MARK}"')
        return text

    def prose(self, text: str) -> str:
        """Remove the values, home folders and cookies from a note or an error."""
        text = self.words(text)
        if "/" in text or "\\" in text:
            text = _HOME.sub("~", _CREDENTIALS.sub("", text))
        if "=" in text:
            text = _PARAMETER.sub(_without_secret, text)
        return _COOKIE_HEADER.sub(r"\1: [removed]", text) if ":" in text else text

    def query(self, address: str) -> str:
        """Remove the values and any credentials from an address, apart from its path."""
        if address.startswith(("data:", "blob:", "javascript:")):
            return address.partition(":")[0] + ":"
        if not address.startswith(("http", "/")):
            address = _HOME.sub("~", address)
        return _PARAMETER.sub(self._parameter, _CREDENTIALS.sub("", address))

    def _parameter(self, match: re.Match[str]) -> str:
        value = unquote_plus(match[2])
        folded = value.strip().casefold()
        # A search that runs at each keystroke puts the start of a value in the address.
        is_typed = folded in self._values or (
            len(folded) >= _SHORTEST and any(typed.startswith(folded) for typed in self._values)
        )
        if is_typed or self.words(value) != value:
            return f"{match[1]}={MARK}"
        return _without_secret(match)

    def path(self, address: str, known: set[str]) -> str:
        """Remove the values from the segments of a path, apart from those `known` to be the site's own."""

        def segment(match: re.Match[str]) -> str:
            if match[0] in known:
                return match[0]
            plain = unquote(match[0])
            cleaned = self.words(plain)
            return match[0] if cleaned == plain else cleaned

        host, rest = split_host(address)
        return host + _SEGMENT.sub(segment, rest) if self._values else address


def split_host(address: str) -> tuple[str, str]:
    """Split an address into its scheme and host, and all that follows."""
    match = _ADDRESS.match(address)
    return (match[1], match[2]) if match else ("", address)


def segments_of(address: str) -> list[str]:
    """List the parts of an address that follow its host."""
    return _SEGMENT.findall(split_host(address)[1])


def _without_secret(match: re.Match[str]) -> str:
    if not _SECRET_KEY.search(match[1]) or match[2].startswith(MARK):
        return match[0]
    _, space, rest = match[2].partition(" ")
    return f"{match[1]}=[removed]{space}{rest}"


@lru_cache(maxsize=256)
def _pattern(value: str) -> str:
    """Match a value as typed, percent-encoded, escaped, or made into a slug."""
    parts = []
    for character in value[:_LONGEST]:
        if character.isascii() and character.isalnum():
            parts.append(character)
        elif character.isspace():
            parts.append(r"(?:[\s+_-]|%20|%0A|\\n)")
        else:
            encoded = quote(character, safe="", errors="replace")
            parts.append(rf"(?:\\?{re.escape(character)}|{re.escape(encoded)})")
    pattern = "".join(parts)
    if len(value) > _LONGEST:
        pattern += rf"[\s\S]{{0,{len(value) - _LONGEST}}}"
    if len(value) < _DISTINCTIVE:
        pattern = rf"(?:(?<![^\W_])|(?<=%[0-9A-F]{{2}})){pattern}(?![^\W_])"
    return f"(?i){pattern}"
