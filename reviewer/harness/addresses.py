"""Takes out of an arm's results what differs only because of where it ran: its path and its port."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from reviewer.importers.run_files import Row

_LOOPBACK = r"(?:localhost|127(?:\.\d{1,3}){3}|0\.0\.0\.0|\[::1?\])"
_PORT = re.compile(rf"(?<![\w.])({_LOOPBACK}):\d+")
_ORIGIN = re.compile(rf"^(?:https?://{_LOOPBACK}(?::\d+)?|{_LOOPBACK}:\d+)(?=[/?#]|$)/?")
_ROOTED = re.compile(r"/|[A-Za-z][A-Za-z0-9+.-]*://")
_IDS = ("finding_id", "session_id")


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
        self._start = "" if pages and not any(map(_ROOTED.match, pages)) else "/"

    def normalise_pages(self, row: Row) -> Row:
        return row | {
            name: self._page(value) if name == "page" else self.text(value)
            for name, value in row.items()
            if isinstance(value, str) and name not in _IDS
        }

    def text(self, text: str) -> str:
        return _PORT.sub(r"\1", self._root.sub("/", text))

    def _page(self, page: str) -> str:
        page = _ORIGIN.sub("/", page)
        if in_tree := self._root.match(page):
            rest = page[in_tree.end() :].replace("\\", "/")
            page = self._start + (unquote(rest) if page.startswith("file:") else rest) or "/"
        return self.text(page)
