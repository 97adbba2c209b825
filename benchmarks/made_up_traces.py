"""Made-up traces of one session on a list of 150 products, in which every fifth click is dead.

Older browser-use histories hold a screenshot at every step, and newer ones none. Screenshots are quick to
pass over and so flatter an import, which is why both kinds are here.
"""

import json
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

PRODUCTS, CLICKS, REQUESTS = 150, 20, 60
# As in a public history with 350 kB in two steps.
SCREENSHOT_CHARACTERS = 170_000
_ADDRESS = "http://127.0.0.1/shop"
_START = 1_800_000_000_000


def _product(number: int, status: str = "In stock", mark: str | None = None) -> list[Any]:
    """Return a product's card as `[TAG, attributes, *children]`."""
    button = {"id": f"add-{number}", "class": "btn btn-primary", "type": "button"}
    if mark:
        button["__playwright_target__"] = mark
    return [
        "LI",
        {"class": "card shadow-sm", "data-product": str(number)},
        ["A", {"href": f"/product/{number}", "class": "card-title"}, f"Product number {number}"],
        ["P", {"class": "card-text text-muted"}, "A few words about this product, and what it costs."],
        ["SPAN", {"class": "badge"}, status],
        ["BUTTON", button, "Add to basket"],
    ]


def _is_dead(click: int) -> bool:
    return click % 5 == 4


def write_rrweb(stem: Path) -> Path:
    """Write a recording in which each live click draws its card again."""
    ids = count(1)

    def node(element: Any) -> dict[str, Any]:
        if isinstance(element, str):
            return {"type": 3, "textContent": element, "id": next(ids)}
        children = [node(child) for child in element[2:]]
        tag = element[0].lower()
        return {"type": 2, "tagName": tag, "attributes": element[1], "childNodes": children, "id": next(ids)}

    def additions(added: dict[str, Any], parent_id: int) -> Iterator[dict[str, Any]]:
        flat = {**added, "childNodes": []} if "childNodes" in added else added
        yield {"parentId": parent_id, "nextId": None, "node": flat}
        for child in added.get("childNodes", ()):
            yield from additions(child, added["id"])

    root = node(["HTML", {}, ["BODY", {}, ["UL", {}, *map(_product, range(PRODUCTS))]]])
    products = root["childNodes"][0]["childNodes"][0]
    events: list[tuple[int, dict[str, Any]]] = [(4, {"href": _ADDRESS, "width": 800}), (2, {"node": root})]
    for click, card in enumerate(products["childNodes"][:CLICKS]):
        button = card["childNodes"][-1]["id"]
        positions = [
            {"x": 10 * step, "y": 7 * step, "id": button, "timeOffset": -50 * step} for step in range(8)
        ]
        events += [(3, {"source": 1, "positions": positions})] * 4
        events += [(3, {"source": 2, "type": kind, "id": button, "x": 5, "y": 5}) for kind in (1, 5, 0, 2)]
        if not _is_dead(click):
            adds = list(additions(node(_product(click, "In your basket")), products["id"]))
            removes = [{"parentId": products["id"], "id": card["id"]}]
            events.append((3, {"source": 0, "texts": [], "attributes": [], "removes": removes, "adds": adds}))
    timed = [
        {"type": kind, "data": data, "timestamp": _START + 90 * n} for n, (kind, data) in enumerate(events)
    ]
    return _write_json(stem, timed)


def write_browser_use(stem: Path, screenshot: str | None = None) -> Path:
    """Write a history with a listing of the page, and the steps so far, in each state message."""
    history, said = [], ""
    for click in range(CLICKS):
        lines = [
            f"[{2 * n}]<a />\n\tProduct number {n}\n"
            f"{'In your basket' if n < click and not _is_dead(n) else 'In stock'}\n"
            f"[{2 * n + 1}]<button id=add-{n} />\n\tAdd to basket"
            for n in range(PRODUCTS // 5)
        ]
        words = {
            "thinking": "The list shows more products that the task asks for, so I go on down it. " * 6,
            "evaluation_previous_goal": "The last product seems to be in the basket. Verdict: Success",
            "memory": f"I have tried {click} of the {CLICKS} products.",
            "next_goal": f"Add product number {click} to the basket.",
        }
        element = {
            "node_name": "BUTTON",
            "attributes": _product(click)[-1][1],
            "x_path": f"html/body/ul/li[{click + 1}]/button",
            "element_hash": 2**63 + click,
            "bounds": {"x": 8.0, "y": 26.0 * click, "width": 96.5, "height": 21.0},
            "ax_name": "Add to basket",
        }
        listing = "\n".join(lines)
        history.append(
            {
                "model_output": {**words, "action": [{"click": {"index": 2 * click + 1}}]},
                "result": [{"is_done": False, "extracted_content": 'Clicked button "Add to basket"'}],
                "state": {
                    "tabs": [{"url": _ADDRESS}],
                    "interacted_element": [element],
                    "url": _ADDRESS,
                    "screenshot": screenshot,
                },
                "metadata": {"step_start_time": _START / 1000 + 5 * click, "step_number": click + 1},
                "state_message": f"<agent_history>{said}</agent_history>\n"
                f"<browser_state>\n{listing}\n</browser_state>",
            }
        )
        said += f"<step>\n{words['evaluation_previous_goal']}\n{words['memory']}\n{words['next_goal']}\n"
    return _write_json(stem, {"history": history})


def write_playwright(stem: Path) -> Path:
    """Write a trace in which snapshots refer to the first for every card that is as it was."""
    entries: list[dict[str, Any]] = [{"type": "context-options", "version": 10}]
    snapshots = count()
    answered: set[int] = set()

    def snapshot(call: str, phase: str, time: int, target: int | None = None) -> dict[str, Any]:
        back = next(snapshots)
        cards = [
            _product(n, "In your basket" if n in answered else "In stock", call if n == target else None)
            if not back or n == target or n in answered
            else [[back, 9 * n + 8]]
            for n in range(PRODUCTS)
        ]
        facts = {"callId": call, "phase": phase, "pageId": "page", "frameId": "frame", "frameUrl": _ADDRESS}
        html: list[Any] = ["HTML", {}, ["BODY", {}, ["UL", {}, *cards]]]
        return {
            "type": "frame-snapshot",
            "snapshot": {**facts, "html": html, "timestamp": time, "isMainFrame": True},
        }

    for click in range(CLICKS):
        call, time = f"call@{click}", 1000 * click
        start = {"type": "before", "callId": call, "startTime": time, "class": "Frame", "method": "click"}
        entries += [{**start, "params": {"selector": f"#add-{click}"}}, snapshot(call, "before", time + 1)]
        entries += [
            {"type": "log", "callId": call, "time": time + 2, "message": "waiting for the element"}
        ] * 9
        entries.append(snapshot(call, "action", time + 20, click))
        if not _is_dead(click):
            answered.add(click)
        entries += [
            {"type": "after", "callId": call, "endTime": time + 30},
            snapshot(call, "after", time + 31),
        ]
    headers = [{"name": f"X-Header-{n}", "value": "a value of the usual length"} for n in range(12)]
    request = {
        "request": {"url": _ADDRESS, "headers": headers},
        "response": {"status": 200, "headers": headers},
    }
    network = [{"type": "resource-snapshot", "snapshot": {**request, "_monotonicTime": 0}}] * REQUESTS
    with zipfile.ZipFile(stem.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, lines in (("trace.trace", entries), ("trace.network", network)):
            archive.writestr(name, "\n".join(json.dumps(line, separators=(",", ":")) for line in lines))
    return stem.with_suffix(".zip")


def _write_json(stem: Path, document: Any) -> Path:
    path = stem.with_suffix(".json")
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


WRITERS: dict[str, Callable[[Path], Path]] = {
    "browser-use": write_browser_use,
    "browser-use with screenshots": partial(write_browser_use, screenshot="A" * SCREENSHOT_CHARACTERS),
    "playwright": write_playwright,
    "rrweb": write_rrweb,
}
