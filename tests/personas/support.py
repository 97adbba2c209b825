"""A web server whose pages a test writes, and a stand-in for a model's endpoint."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

from reviewer.sessions.walk.goals import Fact, Goal, Step, Until


class Answer(NamedTuple):
    body: str = ""
    status: int = 200
    headers: dict = {}
    delay: float = 0


class Site(NamedTuple):
    """`pages` maps a path to HTML, an Answer, or a function of the request's body that gives one."""

    url: str
    pages: dict
    requests: list


@contextmanager
def serving(pages=None, host="127.0.0.1"):
    pages, requests = dict(pages or {}), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            requests.append((self.path, body, self.headers))
            answer = pages.get(urlsplit(self.path).path, Answer("No such page", 404))
            if callable(answer):
                answer = answer(body)
            if isinstance(answer, str):
                answer = Answer(f"<!doctype html>{answer}")
            if answer is None:
                return
            time.sleep(answer.delay)
            with suppress(OSError):
                self.send_response(answer.status)
                for header in ({"Content-Type": "text/html; charset=utf-8"} | answer.headers).items():
                    self.send_header(*header)
                self.send_header("Content-Length", str(len(answer.body.encode())))
                self.end_headers()
                self.wfile.write(answer.body.encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield Site(f"http://{host}:{server.server_port}", pages, requests)
        server.shutdown()


def chat_reply(content, refusal=None, **usage):
    reply = {
        "choices": [
            {
                "index": 0,
                "finish_reason": "stop",
                "message": {"role": "assistant", "content": content, "refusal": refusal},
            }
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110, **usage},
    }
    return Answer(json.dumps(reply), headers={"Content-Type": "application/json"})


def goal_of(want, text="Well done", facts=None, page="", **settings):
    known = tuple(Fact(*fact) for fact in (facts or {}).items())
    return Goal((Step(want, Until(page, text), known),), **settings)


def moves(walked):
    """A session's steps after the first, as (action, element, changed)."""
    return [(event.action, event.element, event.changed) for event in walked.events[1:]]
