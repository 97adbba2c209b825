"""Writing Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from reviewer.common.text import printable

SYNTHETIC = "**This study is synthetic: its data is made up.**"

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# An underscore inside a word starts no emphasis, so ids such as rage_click stay readable.
_SPECIAL = re.compile(r"[\\`*\[\]|#~$&<>]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARKER = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?=\s|$))")


class Markdown(str):
    """Text that is Markdown already, and so is never escaped again."""


def escape(value: object) -> str:
    """Write any value as one line of literal Markdown, fit for a heading, a list item or a table cell."""
    if isinstance(value, Markdown):
        return value
    text = printable("" if value is None else str(value)).strip()
    text = _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), text)
    if marker := _LIST_MARKER.match(text):
        text = text if marker[1] and marker[2] in "-+=" else f"{marker[1]}\\{text[len(marker[1]) :]}"
    return text.replace("\n", "<br>")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Write a table whose every cell is escaped."""
    lines = [[escape(cell) for cell in row] for row in [header, *rows]]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def bullets(items: Iterable[object]) -> str:
    """Write a list whose every item is escaped."""
    return "\n".join(f"- {escape(item)}" for item in items)


def facts(pairs: Iterable[tuple[str, str]]) -> str:
    """Write a list of labelled texts, leaving out those that are empty."""
    return "\n".join(f"- **{escape(label)}:** {escape(text)}" for label, text in pairs if text)


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(blocks) + "\n"


def fenced(text: str, language: str = "") -> str:
    """Write a code block whose fence is longer than any inside it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"
