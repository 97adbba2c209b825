"""The command palette: every key's action, the tabs, and the study's saved queries."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.tui.keys import SECTIONS, TABS, keys_for
from reviewer.tui.main_screen import MainScreen


class PaletteCommands(Provider):
    def _commands(self) -> Iterator[tuple[str, str, Callable[[], Awaitable[None]]]]:
        host = cast(MainScreen, self.screen)
        if not host.review.blind:
            from reviewer.results.user_sql import saved_queries

            for name, path in saved_queries(host.review.folder).items():
                yield f"Query: {one_line(name)}", "", partial(_run_saved, host, path)
        for name in host.tab_names:
            yield f"Go to {name.title()}", str(TABS.index(name) + 1), partial(host.action_tab, name)
        # Calls come last, so that a stray enter here rules on nothing.
        for key in sorted(
            keys_for(host.tab.NAME, host.review.blind), key=lambda key: key in SECTIONS["Rule"]
        ):
            yield key.does, key.shown, partial(host.action_press, key.action)

    async def discover(self) -> Hits:
        for name, key, action in self._commands():
            yield DiscoveryHit(_shown(name, key), action, text=name)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for name, key, action in self._commands():
            if (score := matcher.match(name)) > 0:
                yield Hit(score, _shown(name, key), action, text=name)


def _shown(name: str, key: str) -> Content:
    # The matcher's own highlighting would read a file's name as markup.
    return Content.assemble((key.ljust(7), "bold $accent"), name)


async def _run_saved(host: MainScreen, path: Path) -> None:
    from reviewer.results.user_sql import read_query

    try:
        await host.commands.press_sql(read_query(path))
    except ReviewerError as error:
        host.say(f"✗ {error}", "bold red")
