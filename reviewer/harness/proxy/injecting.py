"""Puts the page script into a page, and lets it past the page's Content-Security-Policy."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files

from reviewer.common.beacon import BEACON_PATH

_PARTS = ("elements.js", "effects.js", "watching.js")
# The charset must stay within a page's first 1,024 bytes, so the script goes after it if that comes first.
_OPENING = re.compile(
    rb"""(?:\xef\xbb\xbf)?(?:\s+|<!--.*?-->|<\?xml[^>]*>|<!doctype[^>]*>
        |<(?:html|head)(?=[\s>])(?:[^>"']|"[^"]*"|'[^']*')*>|<meta\s[^>]*charset[^>]*>)*""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_WHOLE_PAGE = re.compile(rb"<!doctype|<html|<head[\s>]", re.IGNORECASE)
END_OF_HEAD = re.compile(rb"</head|<body", re.IGNORECASE)
_POLICY_TAG = re.compile(
    rb"""<meta\s[^>]{0,4000}?http-equiv=["']?content-security-policy[^>]*>""", re.IGNORECASE
)
_CONTENT = re.compile(rb"""(\scontent=")([^"]*)""", re.IGNORECASE)


@cache
def page_script() -> bytes:
    folder = files(__package__) / "page"
    lines = [line.strip() for name in _PARTS for line in (folder / name).read_text("utf-8").splitlines()]
    code = "\n".join(line for line in lines if line and not line.startswith("//"))
    # In ASCII it reads the same under any charset that the page has.
    return re.sub(r"[^\0-~]", lambda match: f"\\u{ord(match[0]):04x}", f"(() => {{\n{code}\n}})()").encode()


def with_script(start: bytes, origin: str, is_document: bool) -> bytes:
    """Add the script to the start of some HTML, unless that is only a fragment, or is in UTF-16."""
    opening = _OPENING.match(start)
    assert opening
    if b"\0" in start[:4] or not (is_document or _WHOLE_PAGE.search(opening[0])):
        return start

    def amend(content: re.Match[bytes]) -> bytes:
        policy = content[2].decode("latin-1").replace("&#x27;", "'").replace("&#39;", "'")
        return content[1] + _allowing_script(policy, origin).encode("latin-1")

    rest = _POLICY_TAG.sub(lambda tag: _CONTENT.sub(amend, tag[0]), start[opening.end() :])
    return b"".join((opening[0], b"<script>", page_script(), b"</script>", rest))


def amended_header(name: str, value: str, origin: str) -> str:
    """Take out of a page's header whatever would stop the script."""
    if name.lower().startswith("content-security-policy"):
        return _allowing_script(value, origin)
    if name.lower() in ("permissions-policy", "feature-policy"):
        return re.sub(r"sync-xhr[^,;]*[,;]?|[,;]\s*sync-xhr[^,;]*$", "", value).strip()
    return value


def _allowing_script(header: str, origin: str) -> str:
    """Widen a policy just enough for the script to run, and to report to the page's own origin."""
    return ", ".join(_widened(policy, origin) for policy in header.split(","))


def _widened(policy: str, origin: str) -> str:
    directives: dict[str, list[str]] = {}
    for words in filter(None, map(str.split, policy.split(";"))):
        directives.setdefault(words[0].lower(), words[1:])

    def add(source: str, own: str, *fallbacks: str) -> None:
        ruling = next((name for name in (own, *fallbacks) if name in directives), None)
        if ruling:
            directives[own] = [word for word in directives[ruling] if word.lower() != "'none'"] + [source]

    names = [name for name in ("script-src-elem", "script-src", "default-src") if name in directives]
    if names and not _allows_inline(directives[names[0]]):
        digest = base64.b64encode(hashlib.sha256(page_script()).digest()).decode()
        add(f"'sha256-{digest}'", names[0] if names[0] != "default-src" else "script-src", "default-src")
    add(origin + BEACON_PATH, "connect-src", "default-src")
    if origin.startswith("http:"):
        directives.pop("upgrade-insecure-requests", None)
    return "; ".join(" ".join([name, *sources]) for name, sources in directives.items())


def _allows_inline(sources: list[str]) -> bool:
    """A hash or a nonce turns 'unsafe-inline' off, so none may be added where a page relies on that."""
    words = [word.lower() for word in sources]
    return "'unsafe-inline'" in words and not any(
        word.startswith(("'nonce-", "'sha", "'strict-dynamic")) for word in words
    )
