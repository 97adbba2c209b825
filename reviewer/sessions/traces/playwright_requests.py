"""The requests of a Playwright trace, and what each says of the step that came before it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import inf

from reviewer.common.beacon import BEACON_PATH
from reviewer.sessions.traces.playwright_archive import Entry
from reviewer.sessions.traces.requests import Request
from reviewer.sessions.traces.steps import Step

# The page, or the browser on leaving it, called the request off.
_CALLED_OFF = re.compile(r"(?i)abort|cancel|blocked_by_client|interrupted|^$")
_REFUSALS = (400, 401, 403, 409, 422)


def requests_of(entries: Iterable[Entry], main_frames: Collection[str]) -> Iterator[Request]:
    """List the page's own requests in order."""
    for entry in sorted(entries, key=lambda entry: entry.get("_monotonicTime") or 0):
        request, response = entry.get("request"), entry.get("response") or {}
        if not request or request["url"].endswith(BEACON_PATH):
            continue
        start, status = entry.get("_monotonicTime") or 0, response.get("status", -1)
        failure = str(response.get("_failureText") or "")
        is_open = status < 0 and not failure
        yield Request(
            request.get("method", "GET"),
            request["url"],
            _kind(entry, entry.get("_frameref") in main_frames),
            start,
            inf if is_open else start + max(entry.get("time") or 0, 0),
            status,
            "" if _CALLED_OFF.search(failure) else failure,
            str((response.get("content") or {}).get("mimeType")),
            entry.get("pageref"),
        )


def _kind(entry: Entry, from_main_frame: bool) -> str:
    headers = {header["name"].lower(): header["value"] for header in entry["request"].get("headers") or ()}
    kind = headers.get("sec-fetch-dest")
    if not kind:
        kind = entry.get("_resourceType") or (
            "document" if "upgrade-insecure-requests" in headers else "fetch"
        )
        if kind == "document" and not from_main_frame:
            return "iframe"
    if entry.get("_resourceType") == "ping":
        return "ping"
    return "fetch" if kind in ("xhr", "empty") else str(kind)


def credit(step: Step, request: Request, own_tab: str | None) -> None:
    """Note on a step the page that it loaded, the sound that it played, or that it was still waiting."""
    status, is_click = request.status, step.action == "click"
    if request.kind == "document" and status >= 200 and not 300 <= status < 400 and status != 204:
        in_new_tab = request.tab not in (None, own_tab)
        if in_new_tab and is_click:
            step.changed = True
        if (step.http_status or 0) < 400 and (status >= 400 or not in_new_tab):
            step.http_status = status
            if request.method == "POST" and status in _REFUSALS:
                step.doubt = "the app may have rightly refused what the form sent"
            if status >= 400 or not step.to_page:
                step.to_page = request.url
    elif is_click and request.kind in ("media", "audio", "video"):
        step.changed = True
    elif is_click and request.kind in ("document", "fetch") and request.end > (step.watched_until or 0):
        step.watched_until = None


def failed_pictures(requests: Sequence[Request]) -> dict[str, float]:
    """Give each address from which no picture ever came, with the time at which that was first known."""
    failed, loaded = {}, set()
    for request in reversed([request for request in requests if request.kind == "image"]):
        # A single-page app's server answers any unknown path with its own page.
        if request.has_failed or (request.status == 200 and "text/html" in request.content_type):
            failed[request.url] = request.end
        elif request.status > 0:
            loaded.add(request.url)
    return {url: time for url, time in failed.items() if url not in loaded}
