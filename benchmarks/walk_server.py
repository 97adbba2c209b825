"""Serves an app for benchmarks/walk_apps.py on $PORT, with one defect planted by a script in its pages.

    python walk_server.py guide|files|django FOLDER FAULT_AS_JSON

It runs in Django's own environment too, so it imports nothing of ours.
"""

import json
import mimetypes
import os
import runpy
import shutil
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

WebApp = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]
urlpatterns: list[Any] = []

_FAULT = """<script>
for (const type of %(events)s) addEventListener(type, (event) => {
  if (!event.target.closest(%(element)s) || !(location.pathname + location.hash).startsWith(%(page)s)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (%(throws)s) undefined.handle();
}, true);
</script>"""


def fault_script(kind: str, page: str, element: str) -> bytes:
    values = {
        "events": ["beforeinput"] if kind == "dead_field" else ["click"],
        "element": element,
        "page": page,
        "throws": kind == "throwing_handler",
    }
    return (_FAULT % {name: json.dumps(value) for name, value in values.items()}).encode()


def files_app(folder: Path) -> WebApp:
    def app(request: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        path = (folder / (request["PATH_INFO"].strip("/") or "index.html")).resolve()
        if not path.is_file() or not path.is_relative_to(folder):
            start("404 Not Found", [])
            return [b""]
        start("200 OK", [("Content-Type", mimetypes.guess_type(path)[0] or "text/plain")])
        return [path.read_bytes()]

    return app


def guide_app(folder: Path, with_field: bool) -> WebApp:
    """The guide has no field of its own, so a dead one must first be added."""
    guide = runpy.run_path(str(folder / "serve.py"))

    def app(request: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        if request["PATH_INFO"].startswith("/static/"):
            return files_app(folder)(request, start)
        status, content = guide["find_page"](request["PATH_INFO"])
        if with_field:
            content = content.replace(
                '<button id="save"', '<input id="note" placeholder="Note"><button id="save"'
            )
        start(f"{status} Page", [("Content-Type", "text/html; charset=utf-8")])
        return [guide["fill"]("layout", content=content).encode()]

    return app


def django_app(folder: Path) -> WebApp:
    """Django's admin as `startproject` sets it up, with one administrator and a quick password hash."""
    contrib = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
    processors = ["django.template.context_processors.request", "django.contrib.auth.context_processors.auth"]
    processors.append("django.contrib.messages.context_processors.messages")
    engine = "django.template.backends.django.DjangoTemplates"
    clean, live = folder / "clean.sqlite", folder / "live.sqlite"
    import_module("django.conf").settings.configure(
        SECRET_KEY="only for this benchmark",
        ALLOWED_HOSTS=["localhost"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        INSTALLED_APPS=[f"django.contrib.{name}" for name in contrib],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[{"BACKEND": engine, "APP_DIRS": True, "OPTIONS": {"context_processors": processors}}],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": live}},
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    )
    app = import_module("django.core.wsgi").get_wsgi_application()
    urlpatterns.append(
        import_module("django.urls").path("admin/", import_module("django.contrib.admin").site.urls)
    )
    if not clean.exists():
        import_module("django.core.management").call_command("migrate", verbosity=0)
        users = import_module("django.contrib.auth").get_user_model().objects
        users.create_superuser("admin", password="made-up-pass-1")
        shutil.copyfile(live, clean)
    with_static_files: WebApp = import_module("django.contrib.staticfiles.handlers").StaticFilesHandler(app)
    return with_static_files


def with_script(app: WebApp, script: bytes) -> WebApp:
    def planted(request: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        def start_without_length(status: str, headers: list[tuple[str, str]]) -> None:
            start(status, [header for header in headers if header[0].lower() != "content-length"])

        body = b"".join(app(request, start_without_length))
        is_page = not Path(request["PATH_INFO"]).suffix
        return [body.replace(b"</head>", script + b"</head>", 1) if is_page else body]

    return planted


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 128


class QuietHandler(WSGIRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        """Keeps requests out of the log."""


def main(kind: str, folder: str, fault: str) -> None:
    described, path = json.loads(fault), Path(folder).resolve()
    if kind == "guide":
        app = guide_app(path, with_field=described.get("kind") == "dead_field")
    else:
        app = django_app(path) if kind == "django" else files_app(path)
    if described:
        app = with_script(app, fault_script(**described))
    make_server("127.0.0.1", int(os.environ["PORT"]), app, Server, QuietHandler).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
