"""The command palette: the tasks, the study's saved queries, the tabs, and every key's action."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.tui.frame import Frame
from reviewer.tui.keys import TABS
from reviewer.tui.main_screen import MainScreen
from reviewer.tui.pages.links import TASKS, Task


class PaletteCommands(Provider):
    """Offers what the screen under the palette can do."""

    def _commands(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        screen = self.screen
        assert isinstance(screen, Frame)
        if isinstance(screen, MainScreen):
            from reviewer.results.user_sql import saved_queries

            for name, title in TASKS.items():
                yield title, "", partial(screen.open, Task(name))
            if output := screen.task_line.output:
                shown = partial(screen.open, "\n".join(output))
                yield f"Show the last lines of {screen.task_line.command}", "", shown
            for title, path in saved_queries(screen.review.folder).items():
                yield f"Query: {one_line(title)}", "", partial(_run_saved, screen, path)
        for name in screen.tab_names:
            yield f"Go to {name.title()}", str(TABS.index(name) + 1), partial(screen.action_tab, name)
        # Calls come last, so that a stray enter here rules on nothing.
        for action in sorted(screen.usable_actions(), key=lambda action: action.section == "Rule"):
            yield action.does, action.key, partial(screen.answer, action)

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


async def _run_saved(screen: MainScreen, path: Path) -> None:
    from reviewer.results.user_sql import read_query

    try:
        await screen.commands.ask_in_sql(read_query(path))
    except ReviewerError as error:
        screen.show_error(error)
