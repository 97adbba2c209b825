"""What `reviewer plant` costs, on the shop of the sample `planted` and its suite of 21 tests."""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import click
import psutil
from yarl import URL

from reviewer.common.processes import free_port, serving
from reviewer.harness.proxy.defects import read_defect
from reviewer.harness.proxy.planter import ProxyPlanter
from reviewer.harness.proxy.server import App
from reviewer.harness.proxy.sightings import Sightings
from reviewer.sessions.walk.hosts import allowed_origins

SHOP = Path(__file__).parents[1] / "sample_data" / "planted" / "shop"
_SUITE = (sys.executable, "-m", "pytest", "-q")
_ROUNDS = 3
_MEGABYTE = b"Green tea, plum jam.\n" * 50_000
Figure = tuple[str, str, float, str]


def measure(workdir: Path, scale: float) -> Iterator[Figure]:
    yield _memory(round(1000 * scale))
    shop = shutil.copytree(SHOP, workdir / "planting", dirs_exist_ok=True)
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with serving(f"{sys.executable} serve.py", "127.0.0.1", port, shop):
        planter = _planter(url)
        yield from _slowing(planter, url, shop)
        yield from _choosing_tests(planter, url, shop, max(2, round(30 * scale)))


def _planter(url: str) -> ProxyPlanter:
    return ProxyPlanter(App(URL(url), allowed_origins(url, (), False)))


def _suite(shop: Path, variables: Mapping[str, str]) -> tuple[float, bool]:
    """Run the whole suite, and give its seconds and whether it was red."""
    started = time.monotonic()
    done = subprocess.run(_SUITE, cwd=shop, env={**os.environ, **variables}, capture_output=True)
    return time.monotonic() - started, done.returncode != 0


def _through(planter: ProxyPlanter, sightings: Sightings, shop: Path) -> tuple[float, bool]:
    with planter.observed(sightings, lambda _: None) as site:
        return _suite(shop, site.variables)


def _slowing(planter: ProxyPlanter, url: str, shop: Path) -> Iterator[Figure]:
    ratios = []
    for _ in range(_ROUNDS):
        direct = _suite(shop, {"REVIEWER_URL": url})
        # A control surveys every page, which is more than any arm does.
        proxied = _through(planter, Sightings(survey=True), shop)
        if direct[1] or proxied[1]:
            raise click.ClickException("The suite is red with nothing planted.")
        click.echo(f"the suite: {direct[0]:.1f} s, and through the proxy {proxied[0]:.1f} s", err=True)
        ratios.append(proxied[0] / direct[0])
    yield "a suite through the proxy", "the suite on the app itself", statistics.median(ratios), "≤ 1.15×"


def _plant(url: str, shop: Path, defects: int, jobs: int) -> tuple[float, dict[str, bool]]:
    """Time the whole command, controls included, and give what it says of each defect."""
    shutil.rmtree(shop / "study", ignore_errors=True)
    flags = ["--max-defects", str(defects), "--jobs", str(jobs), "--json"]
    started = time.monotonic()
    printed = subprocess.check_output(
        [sys.executable, "-m", "reviewer", "plant", url, *flags, "--", *_SUITE], cwd=shop
    )
    seconds = time.monotonic() - started
    click.echo(f"plant with --jobs {jobs}: {seconds:.0f} s", err=True)
    return seconds, {defect["defect_id"]: defect["noticed"] for defect in json.loads(printed)["defects"]}


def _choosing_tests(planter: ProxyPlanter, url: str, shop: Path, defects: int) -> Iterator[Figure]:
    planted = {jobs: _plant(url, shop, defects, jobs) for jobs in (4, 1)}
    with (shop / "study" / "defects.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    whole = {row["defect_id"]: _through(planter, Sightings(read_defect(row)), shop) for row in rows}
    whole_seconds = sum(seconds for seconds, _ in whole.values())
    click.echo(f"a whole run for each defect: {whole_seconds:.0f} s", err=True)
    beside = "one whole run for each"
    for jobs, (seconds, noticed) in planted.items():
        yield f"{len(rows)} defects with `--jobs {jobs}`", beside, seconds / whole_seconds, "≤ 0.33×"
        differing = [name for name, (_, is_red) in whole.items() if noticed.get(name) != is_red]
        click.echo(f"differing verdicts: {differing}", err=True)
        yield "their verdicts that differ", beside, len(differing), "0"


def _memory(megabytes: int) -> Figure:
    class Download(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # In HTML the proxy also looks for the app's address, and for a place for its script.
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n")
            for _ in range(int(self.path[1:])):
                self.wfile.write(_MEGABYTE)

    def peak(address: str, size: int) -> int:
        connection = HTTPConnection(address)
        connection.request("GET", f"/{size}")
        answer, samples = connection.getresponse(), []
        while answer.read(len(_MEGABYTE)):
            samples.append(psutil.Process().memory_info().rss)
        assert len(samples) >= size
        return int(max(samples))

    with HTTPServer(("127.0.0.1", 0), Download) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        planter = _planter(f"http://127.0.0.1:{server.server_port}")
        with planter.observed(Sightings(survey=True), lambda _: None) as site:
            address = site.variables["REVIEWER_URL"].removeprefix("http://")
            small, large = peak(address, 10), peak(address, megabytes)
        server.shutdown()
    click.echo(f"memory: {small / 1e6:.0f} MB, and then {large / 1e6:.0f} MB", err=True)
    return f"the proxy's memory in a {megabytes:,} MB download", "one of 10 MB", large / small, "≤ 1.1×"
