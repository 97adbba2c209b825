"""Markdown that the product wrote, laid out for a narrow screen."""

from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from rich.cells import cell_len
from rich.text import Text

from reviewer.common.text import printable
from reviewer.tui.pages.page import AnyPage

MOST_CHARACTERS = 100_000
_STYLES = {"strong": "bold", "em": "italic", "code_inline": "cyan"}


def show_document(page: AnyPage, markdown: str) -> None:
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown[:MOST_CHARACTERS])
    for block in SyntaxTreeNode(tokens).children:
        _block(page, block)
    if len(markdown) > MOST_CHARACTERS:
        page.heading("The file goes on beyond this preview.")


def _block(page: AnyPage, block: SyntaxTreeNode) -> None:
    if not page.lines or not page.lines[-1].spans or page.lines[-1].spans[-1].style != "bold blue":
        page.gap()
    if block.type == "heading":
        page.heading(_inline(block).plain)
    elif block.type == "fence":
        page.diff(block.content.rstrip())
    elif block.type == "table":
        _table(
            page,
            [
                [_inline(cell).plain for cell in row.children]
                for part in block.children
                for row in part.children
            ],
        )
    elif block.type in ("bullet_list", "ordered_list"):
        for item in block.children:
            page.say(_inline(item), lead=("· ", "dim"))
    else:
        page.say(_inline(block))


def _table(page: AnyPage, rows: Sequence[Sequence[str]]) -> None:
    """Side by side if that cuts nothing, and otherwise one row under another."""
    header, *body = rows
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    if sum(widths) + 2 * (len(widths) - 1) <= page.width:
        page.table(header, body)
        return
    for first, *rest in body:
        page.say((first, "bold"))
        page.facts((f"  {title}", cell) for title, cell in zip(header[1:], rest, strict=True))


def _inline(node: SyntaxTreeNode) -> Text:
    return Text.assemble(*_pieces(node, ""))


def _pieces(node: SyntaxTreeNode, style: str) -> Iterator[tuple[str, str]]:
    style = _STYLES.get(node.type, style)
    if node.type == "softbreak":
        yield " ", ""
    elif node.type == "hardbreak" or (node.type == "html_inline" and node.content == "<br>"):
        yield "\n", ""
    elif node.type in ("text", "code_inline", "html_inline", "html_block", "code_block"):
        yield printable(node.content), style
    for child in node.children:
        if child.type == "list_item":
            yield "\n· ", "dim"
        yield from _pieces(child, style)
