"""The page or the element that a failed test's error names, in the words of the usual browser drivers.

Only a driver's own sentence counts. A selector elsewhere in an error, as in the source around the failing
line, may be any step's.
"""

import html
import re
from collections.abc import Callable
from typing import NamedTuple


class ErrorPlace(NamedTuple):
    """`selectors` are what the test looked for. `tag` and `attributes` are of the element that it got."""

    page: str = ""
    selectors: tuple[str, ...] = ()
    test_id: str = ""
    tag: str = ""
    attributes: tuple[tuple[str, str], ...] = ()


_STRING = r"""(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_TAG = r"""<[a-zA-Z](?:"[^"\n]*"|[^"<>\n]){0,1000}>"""
_WHOLE_ATTRIBUTE = re.compile(r'\s([\w:-]+)="([^"…]*)(?<!\.\.\.)"')
_LOCATOR = r"(?:[Ll]ocator|[Gg]et_?[Bb]y_?\w+|[Ff]rame_?[Ll]ocator)\(.*"
_AFTER_LOCATOR = re.compile(r" (?:to be (?:visible|hidden|attached|detached)|resolved to \d+ elements:.*)$")
# One call, as JavaScript and Python write it.
_ONE_CALL = re.compile(
    rf"(\w+)\(({_STRING})(?:, (?:\{{ )?name(?:: |=)({_STRING}))?"
    r"(?:, (?:\{ )?exact(?:: |=)[Tt]rue)?(?: \})?\)(?:\.[Ff]irst(?:\(\))?)?"
)
_ATTRIBUTES = {"getbyplaceholder": "placeholder", "getbyalttext": "alt", "getbytitle": "title"}


def place_in(error: str) -> ErrorPlace:
    """Return what the first failure in the text names. Later ones are retries, or followed from it."""
    matches = [(match, read) for pattern, read in _SENTENCES if (match := pattern.search(error))]
    if not matches:
        return ErrorPlace()
    match, read = min(matches, key=lambda found: found[0].start())
    return read(match)


def having(attribute: str, value: str) -> str:
    """Write the selector of an attribute's value."""
    escaped = " ".join(value.split()).replace("\\", "\\\\").replace('"', '\\"')
    return f'[{attribute}="{escaped}"]'


def _page(match: re.Match[str]) -> ErrorPlace:
    return ErrorPlace(page=match[1])


def _selector(match: re.Match[str]) -> ErrorPlace:
    return ErrorPlace(selectors=(match[1].strip(),))


def _locator(match: re.Match[str]) -> ErrorPlace:
    """Read one of Playwright's locators. A chain stays as it is: no part of it names the element alone."""
    locator = _AFTER_LOCATOR.sub("", match[1].strip())
    resolved = re.search(
        rf"waiting for {re.escape(locator)}.*\n[ \d×-]*locator resolved to (?:visible |hidden )?({_TAG})",
        match.string,
    )
    place = quoted_tag(resolved[1]) if resolved else ErrorPlace()
    call = _ONE_CALL.fullmatch(locator)
    if call is None:
        return place._replace(selectors=(locator,))
    method, value = call[1].replace("_", "").lower(), _unquoted(call[2])
    selector = locator
    if method == "locator":
        selector = value
    elif method == "getbytestid":
        place = place._replace(test_id=value)
    elif method == "getbyrole" and call[3]:
        selector = f"role={value}{having('name', _unquoted(call[3]))}"
    elif method == "getbytext":
        selector = f"text={value}"
    elif method in _ATTRIBUTES:
        selector = having(_ATTRIBUTES[method], value)
    return place._replace(selectors=tuple(dict.fromkeys((selector, locator))))


def _unquoted(string: str) -> str:
    return re.sub(r"""\\(["'\\])""", r"\1", string[1:-1])


def _by_method(match: re.Match[str]) -> ErrorPlace:
    """Read Selenium's way to find an element. Its clients turn an id into a CSS selector first."""
    method, value = match[1].replace(" ", "").lower(), match[2].strip()
    own_id = re.fullmatch(r'\*?\[id="([\w-]+)"\]|#((?:\\?[\w-])+)', value)
    if method == "id":
        value = f"#{value}"
    elif method == "name":
        value = having("name", value)
    elif method == "classname":
        value = f".{value}"
    elif method == "linktext":
        value = f"role=link{having('name', value)}"
    elif method == "partiallinktext":
        value = f"text={value}"
    elif own_id:
        value = "#" + (own_id[1] or own_id[2].replace("\\", ""))
    return ErrorPlace(selectors=(value.removeprefix("*"),))


def quoted_tag(text: str) -> ErrorPlace:
    """Read an opening tag as a driver quotes it. A value that is cut short may as well be another's."""
    tag = re.match(r"<([\w-]*)", text)
    whole = [(name, html.unescape(value)) for name, value in _WHOLE_ATTRIBUTE.findall(text)]
    return ErrorPlace(tag=tag[1].lower() if tag else "", attributes=tuple(whole))


def _tag(match: re.Match[str]) -> ErrorPlace:
    return quoted_tag(match[1])


def _outline(match: re.Match[str]) -> ErrorPlace:
    """Cypress shows the subject of an assertion as <span#total.big>."""
    attributes = (("id", match[2] or ""), ("class", match[3].replace(".", " ").strip()))
    return ErrorPlace(tag=match[1], attributes=tuple(pair for pair in attributes if pair[1]))


_Reader = Callable[[re.Match[str]], ErrorPlace]
_PATTERNS: list[tuple[str, _Reader]] = [
    # Playwright
    (rf"(?:^ *Locator: +|^ *(?:- )?waiting for |strict mode violation: )({_LOCATOR})", _locator),
    (r'^ *(?:- )?waiting for selector "(.+)"', _selector),
    (r'expect\(page\)\.(?:not\.)?toHaveURL.*(?:\n.*){0,4}?\n *Received(?: string)?: +"(\S+)"', _page),
    (r"Page URL expected .*\n(?:Actual value|But was): '?([^\s']+)", _page),
    (r"\bnet::ERR_\w+ at (\S+)", _page),
    (r'^ *(?:- )?navigating to "(\S+)", waiting until', _page),
    # Selenium, through Chrome, Firefox and Java's waits
    (r'Unable to locate element: \{"method":"([a-z ]+)","selector":"(.+)"\}', _by_method),
    (r"(Unable to locate element): ([^{\n].*?)(?:; For documentation|$)", _by_method),
    (r"Expected condition failed: waiting for .{0,60}?By\.(\w+): (.+?) \(tried for", _by_method),
    (rf"\bElement ({_TAG}).{{0,200}}? is not clickable at point", _tag),
    # Cypress
    (r"Expected to find element: [`'](.+?)[`'], but never found it", _selector),
    (rf"\)`? failed because (?:the center of )?this element[^<]{{0,80}}({_TAG})", _tag),
    (r"\d+ms: expected '<([a-z][\w-]*)(?:#([\w-]+))?((?:\.[\w-]+)*)>' (?:not )?to ", _outline),
    (r"`cy\.visit\(\)` failed trying to load:\s+(\S+)", _page),
    # Puppeteer, WebdriverIO, Testing Library and Capybara
    (r"Waiting for selector `(.+?)` failed", _selector),
    (r"No (?:element|node) found for selector: (.+)", _selector),
    (r'\belement \("(.+?)"\) still ', _selector),
    (r"""on element with selector "(.+?)" because element wasn't found""", _selector),
    (r"Unable to find an element by: (\[.+\])", _selector),
    (r'(?:Unable|expected) to find (?:visible )?css "(.+?)"(?: |$)', _selector),
]
_SENTENCES = [(re.compile(pattern, re.MULTILINE), read) for pattern, read in _PATTERNS]
