"""Takes out of an arm's results what differs only because of where it ran: its path and its port."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from reviewer.store.store import Row

_LOOPBACK = r"(?:localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\])"
_PORT = re.compile(rf"(?<![\w.])({_LOOPBACK}):\d+")
_ORIGIN = re.compile(rf"^(?:https?://{_LOOPBACK}(?::\d+)?|{_LOOPBACK}:\d+)(?=[/?#]|$)/?")
_ROOTED = re.compile(r"/|[A-Za-z][A-Za-z0-9+.-]*://")
_UNTOUCHED = ("finding_id", "session_id", "screenshot")
_PAGES = ("page", "to_page", "goal_page")


class Addresses:
    """`roots` are the folders that pages are relative to, the innermost first."""

    def __init__(self, roots: Sequence[Path], defect_pages: Iterable[str]) -> None:
        spellings = dict.fromkeys(
            spelling.lstrip("/")
            for root in roots
            for spelling in (str(root), root.as_posix(), quote(root.as_posix(), "/:"), quote(root.as_posix()))
        )
        self._root = re.compile(
            rf"(?:file:/*|/)?(?:{'|'.join(map(re.escape, spellings))})(?:[/\\]|(?![\w.-]))"
        )
        # A file is /a/b.html, as a server would name it, unless the defects table writes a/b.html.
        pages = list(defect_pages)
        are_relative = bool(pages) and not any(map(_ROOTED.match, pages))
        self.page_start = "" if are_relative else "/"

    def normalise_pages(self, row: Row) -> Row:
        """Take the work tree's path and loopback ports out of a row's pages and other text."""
        changed = dict(row)
        for name, value in row.items():
            if isinstance(value, str) and name not in _UNTOUCHED:
                changed[name] = self._page(value) if name in _PAGES else self.text(value)
        return changed

    def text(self, text: str) -> str:
        """Take the work tree's path and loopback ports out of any text."""
        return _PORT.sub(r"\1", self._root.sub("/", text))

    def _page(self, page: str) -> str:
        page = _ORIGIN.sub("/", page)
        if in_tree := self._root.match(page):
            rest = page[in_tree.end() :].replace("\\", "/")
            if page.startswith("file:"):
                rest = unquote(rest)
            page = (self.page_start + rest) or "/"
        return self.text(page)
