"""Records the site as a Playwright trace and, given rrweb's bundle, as an rrweb recording.

python -m tests.traces.record.with_playwright FOLDER [BUNDLE]

BUNDLE is the `.umd.min.cjs` files of rrweb and of @rrweb/rrweb-plugin-network-record, joined into one.
"""

import json
import shutil
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

from tests.traces.record.server import CLICKED, SECRET, serving

START_RRWEB = """;
if (window === top && !opener && location.pathname !== "/help")
    addEventListener("DOMContentLoaded", () => rrweb.record({
        emit: event => keep(event),
        plugins: location.pathname === "/troubles" ? [rrwebPluginNetworkRecord.getRecordNetworkPlugin()] : [],
    }));
"""


def visit(page, address, pause):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address)
    page.wait_for_timeout(pause * 4)
    for name in CLICKED:
        for _ in range(3):
            page.click(f"#{name}")
            if pause:
                page.wait_for_timeout(pause)
        if name == "slow":
            page.wait_for_timeout(700)
    page.fill("#secret", SECRET)
    page.wait_for_timeout(pause)


def meet_faults(page, address, pause):
    page.goto(f"{address}/faults")
    for act in (
        lambda: page.fill("#city", SECRET),
        lambda: page.type("#street", "Elm Row"),
        lambda: page.select_option("#size", "Large"),
        lambda: page.click("#throws"),
        lambda: page.click("#send"),
    ):
        page.wait_for_timeout(pause)
        act()
    page.wait_for_timeout(300)


def meet_troubles(page, address, pause):
    page.goto(f"{address}/troubles")
    for name in ("save", "sign-in", "offline", "search", "tracked", "gallery", "larger"):
        page.click(f"#{name}")
        page.wait_for_timeout(pause * 4)
    for name, answer in (("quote", "A quote"), ("spinning", "A price")):
        page.click(f"#{name}")
        page.wait_for_selector(f"#said:text('{answer}')")
        page.wait_for_timeout(pause)
    for name in ("covered", "behind", "away"):
        with suppress(Error):
            page.click(f"#{name}", timeout=600)


def trace(browser, address, script, path, pause):
    context = browser.new_context(accept_downloads=True)
    context.tracing.start(snapshots=True, screenshots=script is meet_faults)
    script(context.new_page(), address, pause)
    context.tracing.stop(path=path)
    context.close()
    _drop_stacks(path)


def _drop_stacks(path):
    """The stacks name files on the machine that recorded them."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if not name.endswith(".stacks")}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def replay(browser, address, script, path, bundle):
    events = []
    context = browser.new_context(accept_downloads=True)
    context.expose_function("keep", lambda event: events.append(event))
    context.add_init_script(bundle.read_text(encoding="utf-8") + START_RRWEB)
    script(context.new_page(), address, 150)
    context.close()
    path.write_text(json.dumps(events, separators=(",", ":")), encoding="utf-8")


def record(folder, bundle=None):
    folder.mkdir(parents=True, exist_ok=True)
    with serving() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        trace(browser, address, visit, folder / "playwright.zip", 150)
        trace(browser, address, visit, folder / "playwright-hurried.zip", 0)
        trace(browser, address, meet_faults, folder / "playwright-faults.zip", 150)
        trace(browser, address, meet_troubles, folder / "playwright-troubles.zip", 150)
        if bundle:
            replay(browser, address, meet_troubles, folder / "rrweb-troubles.json", bundle)
            replay(browser, address, visit, folder / "rrweb.json", bundle)
            replay(browser, address, meet_faults, folder / "rrweb-faults.json", bundle)
        browser.close()


if __name__ == "__main__":
    record(*map(Path, sys.argv[1:]))
