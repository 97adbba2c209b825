"""What the requests that a step began say of it: that one failed, or that its answer was slow."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from ipaddress import ip_address
from math import inf
from typing import NamedTuple
from urllib.parse import urlsplit

from reviewer.sessions.traces.steps import Step

# All in milliseconds.
_PROMPTED_WITHIN = 1500
_SLOW = 5000
# A page has this long to show that it is working, and a press has stopped showing by then.
_TIME_TO_REACT = 450


class Request(NamedTuple):
    """One request. `kind` is "document" only for a tab's own page, and "fetch" for any that a script makes.

    `status` is below 0 if no answer came. `error` says why not, unless the request was called off.
    """

    method: str
    url: str
    kind: str
    start: float
    end: float
    status: int
    error: str = ""
    content_type: str = ""
    tab: str | None = None

    @property
    def has_failed(self) -> bool:
        return self.status >= 400 or bool(self.error)


def begun_by(steps: Sequence[Step], requests: Iterable[Request]) -> list[list[Request]]:
    """List, for each of these steps that act, the pages and data that it asked for.

    An address that the page also asks for by itself, as when it polls, is no step's doing.
    """
    starts = [step.at for step in steps]
    prompted: list[list[Request]] = [[] for _ in steps]
    unprompted = set()
    for request in requests:
        index = bisect_right(starts, request.start) - 1
        if request.kind not in ("document", "fetch"):
            continue
        if index >= 0 and request.start - starts[index] <= _PROMPTED_WITHIN:
            prompted[index].append(request)
        else:
            unprompted.add(_asked(request))
    return [[request for request in own if _asked(request) not in unprompted] for own in prompted]


def _asked(request: Request) -> tuple[str, str]:
    return request.method, request.url.partition("?")[0]


def note_failed_request(step: Step, requests: Sequence[Request]) -> None:
    """Note the worst failure among the requests that a step began. Those of other sites are not the app's."""
    failed = [
        request
        for request in requests
        # A page that loads with an error status is a signal of its own.
        if request.error or (request.kind == "fetch" and request.has_failed)
        if _site(request.url) == _site(step.to_page or step.page or "")
    ]
    if failed:
        worst = min(failed, key=lambda request: 400 <= request.status < 500)
        step.failed_request = (
            f"{worst.method} {urlsplit(worst.url).path}: {worst.error or worst.status}".lstrip()
        )


def _site(address: str) -> str:
    host = urlsplit(address).hostname or ""
    try:
        return "localhost" if ip_address(host).is_loopback else host
    except ValueError:
        return ".".join(host.split(".")[-2:])


def note_silence(
    step: Step, requests: Sequence[Request], looks: Sequence[float], paints: Sequence[float]
) -> None:
    """Note a slow request before whose end the page didn't change.

    `looks` are the times of the snapshots, and `paints` those of the pictures, which are taken as it changes.
    """
    changes = (change.time for change in step.changes if not change.clock)
    first_change = min(changes, default=inf)
    has_answered = first_change < inf or step.to_page
    awaited = [request.end for request in requests if request.end < inf and request.end <= first_change]
    if not has_answered or not awaited or max(awaited) - step.at <= _SLOW:
        return
    start, end = step.at + _TIME_TO_REACT, max(awaited)
    step.silent_ms = round(end - step.at)
    was_looked_at = bisect_right(looks, end) > bisect_right(looks, start)
    was_never_painted = paints and bisect_right(paints, end) == bisect_right(paints, start)
    if not was_looked_at and not was_never_painted:
        step.doubt = "a sign of progress may have come and gone between two snapshots"
