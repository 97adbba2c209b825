"""The report as one HTML page that needs no other file, runs no script and loads nothing.

The study's text reaches this as escaped Markdown. Of the HTML that a template itself holds, only a few
tags without attributes are kept, and the rest is shown as text.
"""

import html
import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reviewer.common.errors import ReviewerError
from reviewer.common.limits import MEGABYTE, megabytes
from reviewer.publish.report.html_sections import laid_out
from reviewer.publish.report.html_tables import plain_text, style_table
from reviewer.publish.report.pictures import data_address
from reviewer.render.svg import MARGIN

GENERATOR = '<meta name="generator" content="reviewer">'
MOST_PICTURE_BYTES = 150 * MEGABYTE
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_OTHER_TAG = re.compile(r"<(?!/?(?:br|sup|sub|details|summary|kbd|small|em|strong|b|i) ?/?>)")


def html_page(text: str, title: str, charts: Mapping[str, str], study: Path) -> str:
    """Turn the report's Markdown into a page. `charts` has the SVG of each chart, by its file's name."""
    parser = MarkdownIt("commonmark", {"xhtmlOut": False}).enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    pictures = _Pictures(charts, study)
    for at, token in enumerate(tokens):
        if token.type == "table_open":
            style_table(tokens, at)
        elif token.type == "inline":
            _frame_picture(tokens, at)
            for child in token.children or ():
                if child.type == "html_inline":
                    child.content = _as_text(child.content)
                elif child.type == "image":
                    child.type, child.content = "html_inline", pictures.embedded(child)

    def render(part: Sequence[Token]) -> str:
        shown = [one.copy(content=_as_text(one.content)) if one.type == "html_block" else one for one in part]
        return str(parser.renderer.render(shown, parser.options, {}))

    body = laid_out(tokens, render)
    body = re.sub(r"<table.*?</table>", r'<div class="table">\g<0></div>', body, flags=re.DOTALL)
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return (
        f'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n{GENERATOR}\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{html.escape(title)}</title>\n<style>\n{style}</style>\n</head>\n"
        f"<body>\n<main>\n{body}</main>\n</body>\n</html>\n"
    )


def _as_text(markup: str) -> str:
    """Keep the harmless tags of some HTML, and show any other as text."""
    return _OTHER_TAG.sub("&lt;", _COMMENT.sub("", markup))


def _frame_picture(tokens: Sequence[Token], at: int) -> None:
    """Make a figure of a paragraph that starts with a picture. Any text after it is its caption."""
    opening, inline, closing = tokens[at - 1 : at + 2]
    children = inline.children or []
    if opening.type == "paragraph_open" and children and children[0].type == "image":
        opening.tag = closing.tag = "figure"
        if len(children) > 1 and children[1].content == "<br>":
            opening.attrSet("class", "captioned")
            del children[1]


class _Pictures:
    """Puts pictures into the page: our charts as they are, and files from inside the study as data."""

    def __init__(self, charts: Mapping[str, str], study: Path) -> None:
        self._charts = charts
        self._study = study
        self._size = 0

    def embedded(self, image: Token) -> str:
        source, words = str(image.attrGet("src")), html.escape(plain_text(image))
        if chart := self._charts.get(source):
            # Without its left margin, a chart lines up with the text.
            chart = chart.replace('viewBox="0 ', f'viewBox="{MARGIN - 1} ', 1)
            return chart.replace(' xmlns="http://www.w3.org/2000/svg"', "", 1)
        if urlsplit(source).scheme in ("http", "https"):
            return f'<a href="{html.escape(source)}">{words or html.escape(source)}</a>'
        address: str | None = source
        if not source.startswith("data:image/"):
            address = data_address(self._study, posixpath.normpath(posixpath.join("report", unquote(source))))
        if address is None:
            raise ReviewerError(
                f"The report shows {source}, which is not a picture of at most 10 MB inside the study,"
                " or is hidden."
            )
        self._size += len(address)
        if self._size > MOST_PICTURE_BYTES:
            raise ReviewerError(
                f"The page's pictures would pass the limit of {megabytes(MOST_PICTURE_BYTES)}. Choose fewer"
                ' in the template, as in screenshots(population="first").'
            )
        return f'<img src="{html.escape(address)}" alt="{words}" tabindex="0">'
