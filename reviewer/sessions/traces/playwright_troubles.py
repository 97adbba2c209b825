"""What a Playwright trace tells of controls that are covered or out of reach, and of broken pictures."""

import re
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import urljoin

from reviewer.scanners.error_places import quoted_tag
from reviewer.sessions.event import Target
from reviewer.sessions.traces.markup import Node, is_hidden, target_of
from reviewer.sessions.traces.playwright_snapshots import DomElement, Element
from reviewer.sessions.traces.steps import Step

_TRY_ENDED = re.compile(r"intercepts pointer events|outside of the viewport|element is not|detached")
_INTERCEPTOR = re.compile(r"\s*<([\w-]+)([^>]*)>(.*?)(?:</\1>)?(?: from .*)? intercepts pointer events")
_TRANSPARENT = re.compile(r"opacity: ?0(?:\.0\d*)?(?![.\d])")
_NO_BACKGROUND = re.compile(r"background(?:-color)?: ?(?:transparent|none|rgba\([^)]*, ?0\))")
_HIDING_CLASS = re.compile(r"(?i)hid(?:e|den)|d-none|invisible|sr-only|collapse|modal|dropdown|lazy")


def note_obstacle(step: Step, log: Sequence[str], page: DomElement) -> None:
    """Note what kept a call that failed from its element. Its log ends with why its last try did."""
    reason = next((line for line in reversed(log) if _TRY_ENDED.search(line)), "")
    if "outside of the viewport" in reason:
        step.obstacle = "unreachable"
    elif match := _INTERCEPTOR.match(reason):
        named = dict(quoted_tag(match[2]).attributes)
        alike = [
            node
            for node in (Element(page, page[0]).elements() if page else ())
            if node.tag == match[1]
            and all(node.attributes.get(name) == named.get(name) for name in ("id", "class"))
        ]
        is_empty = not match[3]
        if any(_is_invisible(node, is_empty) for node in alike):
            step.obstacle = "covered"
        elif is_empty:
            step.obstacle, step.doubt = "covered", "a style sheet may make what took the press show"


def _is_invisible(node: Node, is_empty: bool) -> bool:
    """Tell whether an element's own style lays it over others, and shows nothing."""
    style = node.attributes.get("style", "")
    if not re.search("absolute|fixed", style):
        return _TRANSPARENT.search(style) is not None and bool(node.attributes.keys() & {"id", "class"})
    is_unpainted = "background" not in style and "class" not in node.attributes
    is_clear = is_empty and not any(node.children()) and (is_unpainted or _NO_BACKGROUND.search(style))
    return bool(is_clear or _TRANSPARENT.search(style))


def broken_pictures(lineage: list[Node], page: str, failed: Collection[str]) -> Iterator[Target]:
    """Find the pictures in the first of `lineage` whose address is in `failed`, and that no markup hides."""
    for node in lineage[0].children():
        if isinstance(node, str) or node.tag in ("noscript", "head"):
            continue
        attributes = node.attributes
        is_closed = node.tag in ("dialog", "details") and "open" not in attributes
        if is_closed or is_hidden(attributes) or _HIDING_CLASS.search(attributes.get("class", "")):
            continue
        if node.tag != "img":
            yield from broken_pictures([node, *lineage], page, failed)
        elif (attributes.get("__playwright_current_src__") or urljoin(page, attributes.get("src"))) in failed:
            yield target_of([node, *lineage])
