"""A detector without a browser: `api_suite.py DIARY [WORD...]`. Its words choose how it behaves."""

import json
import os
import sys
import time
from pathlib import Path
from urllib.request import urlopen

diary, *words = sys.argv[1:]
written_in = [word for word in words if word.startswith("http")]
address = written_in[0] if written_in else os.environ.get("APP_URL") or os.environ["REVIEWER_URL"]
with Path(diary).open("a") as file:
    file.write(json.dumps(dict(os.environ)) + "\n")
start = len(Path(diary).read_text().splitlines())
if f"hang-at-{start}" in words:
    time.sleep(600)


def get(path, data=None):
    with urlopen(address + path, data) as answer:
        return json.load(answer)


tests = {
    "the price": lambda: get("/price")["price"] == 3 or "weak" in words,
    "the name": lambda: "name" in get("/name"),
    "saving": lambda: get("/notes", b"{}") == {},
    "now and then": lambda: f"flake-at-{start}" not in words,
}
if "price-only" in words:
    tests = {"the price": tests["the price"]}
if "count" in words:
    tests["one note"] = lambda: get("/notes")["count"] == 1
if "red" in words:
    tests["always red"] = lambda: get("/other")["size"] == 99
if "no-proxy" in words:
    tests["no proxy"] = lambda: "http_proxy" not in os.environ


def passes(test):
    try:
        return test()
    except OSError:
        return False


outcomes = {name: passes(test) for name, test in tests.items()}
cases = "".join(
    f'<testcase name="{name}">{"" if ok else "<failure>no</failure>"}</testcase>'
    for name, ok in outcomes.items()
)
if "status" not in words:
    Path(os.environ["REVIEWER_OUTPUT"], "junit.xml").write_text(f"<testsuite>{cases}</testsuite>")
sys.exit(not all(outcomes.values()))
