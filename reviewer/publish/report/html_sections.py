"""Lays out the page's sections. A comment under a `##` heading, such as `<!-- folded -->`, chooses how."""

import html
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from markdown_it.token import Token

from reviewer.common.words import slug
from reviewer.publish.report.html_tables import plain_text
from reviewer.publish.report.trust import SOUND, WEAK

_LAYOUT = re.compile(r"<!-- *(folded|cards|aside) *-->")
_POINTS = {SOUND: "sound", WEAK: "weak"}
Render = Callable[[Sequence[Token]], str]


def laid_out(tokens: Sequence[Token], render: Render) -> str:
    """Give the HTML of the opening, and of each section with an id made from its heading."""
    opening, *sections = _split(tokens, lambda token: _is_heading(token, "h2"))
    parts = [f"<header>\n{render(opening)}</header>\n"]
    uses: Counter[str] = Counter()
    for section in sections:
        heading, body = section[:3], section[3:]
        name = slug(plain_text(heading[1])) or "section"
        uses[name] += 1
        anchor = html.escape(name if uses[name] == 1 else f"{name}--{uses[name]}")
        chosen = _LAYOUT.match(body[0].content) if body else None
        layout = chosen[1] if chosen else "plain"
        if layout == "aside" and (weak := _marked_points(body)):
            # On a narrow page the aside comes late, so its weak points are named under the opening.
            parts.insert(1, f'<a class="glance" href="#{anchor}">{html.escape(" ".join(weak))}</a>\n')
        title, content = render(heading), _cards(body, render) if layout == "cards" else render(body)
        if layout == "folded":
            title, content = f"<details>\n<summary>{title}</summary>\n", f"{content}</details>\n"
        parts.append(f'<section id="{anchor}" class="{layout}">\n{title}{content}</section>\n')
    return "".join(parts)


def _is_heading(token: Token, tag: str) -> bool:
    return token.type == "heading_open" and token.tag == tag and token.level == 0


def _split(tokens: Sequence[Token], starts_a_part: Callable[[Token], bool]) -> list[Sequence[Token]]:
    """Cut the tokens into parts. The first is what comes before any start, and may be empty."""
    starts = [at for at, token in enumerate(tokens) if starts_a_part(token)]
    return [tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])]


def _cards(body: Sequence[Token], render: Render) -> str:
    """Make a card of each `###` heading with what follows it, up to the next one or to a tag."""
    parts = _split(
        body, lambda token: _is_heading(token, "h3") or (token.type == "html_block" and not token.level)
    )
    return "".join(
        f"<article>\n{render(part)}</article>\n" if part and _is_heading(part[0], "h3") else render(part)
        for part in parts
    )


def _marked_points(body: Sequence[Token]) -> list[str]:
    """Turn each item's mark into its class, and give the first sentence of the weak ones."""
    weak = []
    for item, inline in zip(body, body[2:], strict=False):
        if item.type == "list_item_open" and inline.children and (kind := _POINTS.get(inline.content[:1])):
            item.attrSet("class", kind)
            inline.children[0].content = inline.children[0].content[2:]
            if kind == "weak":
                weak.append(plain_text(inline).partition(". ")[0].rstrip(".") + ".")
    return weak
