"""Small apps on loopback, and a proxy in front of them."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from yarl import URL

from reviewer.harness.proxy.defects import read_defect
from reviewer.harness.proxy.planter import ProxyPlanter
from reviewer.harness.proxy.server import App
from reviewer.harness.proxy.sightings import Sightings
from reviewer.sessions.walk.hosts import allowed_origins

HTML = {"Content-Type": "text/html; charset=utf-8"}
JSON = {"Content-Type": "application/json"}


@contextmanager
def served(answer, tls=None):
    """Serve `answer(request)`, which gives a status, headers and a body or some chunks. Give the URL."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, body = answer(self)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            body = body.encode() if isinstance(body, str) else body
            if isinstance(body, bytes):
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

        do_GET = do_POST = respond

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def planter_for(url, *others):
    return ProxyPlanter(App(URL(url), allowed_origins(url, others, False)))


def defect(operator, element="", page="/", dose=""):
    return read_defect(
        {"defect_id": "d", "operator": operator, "page": page, "element": element, "dose": dose}
    )


@contextmanager
def proxied(planter, planted=None, **watching):
    """Give the proxy's address, and its sightings."""
    with planter.observed(Sightings(planted, **watching), lambda _: None) as site:
        yield site.variables["REVIEWER_URL"], site.sightings
