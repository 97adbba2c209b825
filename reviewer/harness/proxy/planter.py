"""The planter of `reviewer plant`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from yarl import URL

from reviewer.common.errors import ReviewerError
from reviewer.common.processes import Tick, after_reset
from reviewer.common.text import quoted
from reviewer.harness.plan import Arm
from reviewer.harness.planter import Site
from reviewer.harness.proxy.defects import Defect
from reviewer.harness.proxy.exchanges import SavedAnswers
from reviewer.harness.proxy.server import App, proxying
from reviewer.harness.proxy.sightings import Sightings
from reviewer.sessions.walk.hosts import is_loopback
from reviewer.store.store import Row

# Where Playwright Test, pytest-playwright and Cypress take their base address from.
_URL_VARIABLES = ("REVIEWER_URL", "PLAYWRIGHT_TEST_BASE_URL", "PYTEST_BASE_URL", "CYPRESS_BASE_URL")


@dataclass(frozen=True)
class ProxySite(Site):
    sightings: Sightings


class ProxyPlanter:
    """Each use gets a proxy of its own, so arms can run side by side.

    `url_variables` are further names for the app's address. `reset` is a shell command to run first.
    """

    def __init__(self, app: App, url_variables: Sequence[str] = (), reset: str | None = None) -> None:
        self._app = app
        self._url_variables = (*_URL_VARIABLES, *url_variables)
        self.reset = reset
        self.defects: dict[str, Defect] = {}
        self.saved_answers = SavedAnswers()
        self.facts: Row = {}

    def prepare(self, arms: Sequence[Arm], runs: Sequence[Row], may_deviate: bool) -> bool:
        for arm in arms:
            if len(arm.defects) != 1 or arm.defects[0] not in self.defects:
                raise ReviewerError(
                    f"The plan runs {quoted(';'.join(arm.defects))}, but an arm of `reviewer plant` has one "
                    "defect, with an operator."
                )
        return False

    def planted(self, defects: Sequence[str], scratch: Path, tick: Tick) -> AbstractContextManager[ProxySite]:
        return self.observed(Sightings(self.defects[defects[0]] if defects else None), tick)

    @contextmanager
    def observed(self, sightings: Sightings, tick: Tick) -> Iterator[ProxySite]:
        """Put a proxy in front of the app, which plants and notes what the sightings ask for."""
        with (
            after_reset(self.reset, self._app.url.port or 80, tick=tick),
            start_blocking_portal() as loop,
            loop.wrap_async_context_manager(proxying(self._app, sightings, self.saved_answers)) as origin,
        ):
            variables = self._addressing(origin)
            if self._app.url.scheme == "http":
                variables |= _forwarding(str(origin.with_host("127.0.0.1")), self._app.url.host or "")
            yield ProxySite(Path.cwd(), variables, [Path.cwd()], sightings)

    @contextmanager
    def bypassed(self, tick: Tick) -> Iterator[ProxySite]:
        """Give the detector the app's own address, to learn whether the proxy is what breaks it."""
        with after_reset(self.reset, self._app.url.port or 80, tick=tick):
            yield ProxySite(Path.cwd(), self._addressing(self._app.url.origin()), [Path.cwd()], Sightings())

    def _addressing(self, origin: URL) -> dict[str, str]:
        """A suite adds its own slash to a bare origin."""
        rest = str(self._app.url.relative())
        origin = origin.with_user(self._app.url.user).with_password(self._app.url.password)
        return dict.fromkeys(self._url_variables, str(origin) + ("" if rest == "/" else rest))


def _forwarding(proxy: str, app_host: str) -> dict[str, str]:
    """Give the variables that send a suite with its address written in through the proxy."""
    given = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    kept = [
        host
        for host in map(str.strip, given.split(","))
        if host not in ("", "*")
        and not is_loopback(host.partition("/")[0].strip("[]."))
        and not app_host.endswith(host.lstrip("*."))
    ]
    # Without "<-loopback>" Chromium goes to this machine directly. Selenium's client must do just that,
    # to reach its driver, and it alone takes an entry whatever its scheme.
    exceptions = ",".join([*kept, "webdriver://localhost", "webdriver://127.0.0.1", "<-loopback>"])
    variables = {"http_proxy": proxy, "HTTP_PROXY": proxy, "no_proxy": exceptions, "NO_PROXY": exceptions}
    # Chromium prefers these, and a Linux desktop's own settings, to http_proxy.
    overriding = (
        "all_proxy",
        "ALL_PROXY",
        "auto_proxy",
        "XDG_CURRENT_DESKTOP",
        "DESKTOP_SESSION",
        "GNOME_DESKTOP_SESSION_ID",
    )
    return variables | {name: "" for name in overriding if name in os.environ}
