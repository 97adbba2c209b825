"""Serves the guide to Larkhaven, a made-up town, on this machine only. The port is $PORT, or 8000."""

import json
import os
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

HERE = Path(__file__).parent
PLACES = {place["slug"]: place for place in json.loads((HERE / "places.json").read_text("utf-8"))}
PAGES = {"/": "home", "/places": "places", "/saved": "saved", "/events": "events", "/travel": "travel"}
STATIC = {f"/static/{path.name}": path for path in (HERE / "static").iterdir()}


def fill(template: str, /, **values: str) -> str:
    return Template((HERE / "pages" / f"{template}.html").read_text("utf-8")).substitute(values)


def fill_place(template: str, slug: str) -> str:
    return fill(template, **{key: escape(value) for key, value in PLACES[slug].items()})


def find_page(path: str) -> tuple[int, str]:
    """The status and the main content of the page at this path."""
    if path in PAGES:
        return 200, fill(PAGES[path], cards="".join(fill_place("card", slug) for slug in PLACES))
    slug = path.removeprefix("/places/")
    if slug in PLACES:
        return 200, fill_place("place", slug)
    return 404, "<h1>There is no such page</h1>"


class Guide(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        if path in STATIC:
            self.answer(200, guess_type(path)[0] or "text/plain", STATIC[path].read_bytes())
            return
        status, content = find_page(path)
        self.answer(status, "text/html", fill("layout", content=content).encode())

    def answer(self, status: int, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keeps requests out of the log."""


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "8000"))), Guide).serve_forever()
