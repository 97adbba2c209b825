"""A loopback site with one dead button among every kind of false alarm, and pages of other faults."""

import io
import threading
import time
import wave
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).parent
# Each is clicked three times, in this order. Only the first is at fault.
CLICKED = [
    *("dead", "more", "more-nights", "next-month", "next-slide", "star", "agree", "words", "menu", "export"),
    *("help", "terms", "photo", "pick", "chime", "secret", "draft", "home", "hours", "slow", "warn"),
]
SECRET = "plum & Quince 47"
COOKIE = "crumb0f5ecret"


def _silence():
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 400)
    return sound.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        time.sleep({"/slow": 0.4, "/slowest": 5.5}.get(path, 0))
        if path == "/dropped":
            return
        if path.startswith("/missing"):
            self.send_error(404)
            return
        status, kind, body = {
            "/": (200, "text/html", (HERE / "index.html").read_bytes()),
            "/faults": (200, "text/html", (HERE / "faults.html").read_bytes()),
            "/troubles": (200, "text/html", (HERE / "troubles.html").read_bytes()),
            "/denied": (401, "text/plain", b"No"),
            "/found": (500, "text/html", b"<h1>Something broke</h1>"),
            "/menu.txt": (200, "text/plain", b"Soup"),
            "/chime.wav": (200, "audio/wav", _silence()),
        }.get(path, (200, "text/html", b"<h1>Help</h1>"))
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Set-Cookie", f"visit={COOKIE}")
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serving():
    """Serve the site on a free port, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
