"""Shows a page, with a cursor on its links."""

from collections.abc import Callable
from typing import Any

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from reviewer.common.errors import ReviewerError
from reviewer.common.job import Job
from reviewer.tui.keys import MOVES
from reviewer.tui.pages.page import AnyPage, Link, Page
from reviewer.tui.state.any_review import AnyReview, SomeReview
from reviewer.tui.widgets.line_view import LineView
from reviewer.tui.worker import FRAME_SECONDS, Latest

_GUTTER = 2
# The lines of the screen that a full page does not get.
_FRAME_LINES = 6
# The gutter, and a scrollbar with a space before it, which may come and go with the length.
_MARGINS = _GUTTER + 2


def _link_number(style: Style | None) -> int | None:
    number: int | None = style.meta.get("link") if style else None
    return number


class PageView(LineView, can_focus=True):
    """A pane that shows a page. A `full` one is not a preview, and a `quick` one is written at once."""

    BINDINGS = MOVES
    COMPONENT_CLASSES = {"page-view--cursor", "page-view--marker"}

    class Shown(Message):
        """A page arrived, or the cursor is on another link."""

    def __init__(
        self, *, full: bool = False, quick: bool = False, id: str | None = None, classes: str = "panel"
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.page: AnyPage | None = None
        self.cursor = 0
        self.on_open: Callable[[Link], object] = lambda link: None
        self.loader = Latest(self)
        self._full = full
        self._quick = quick
        self._request: tuple[AnyReview, Callable[[Page[Any]], None]] | None = None
        self._position: tuple[int, int] | None = None
        self._built_width = self._built_height = 0

    @property
    def link(self) -> Link | None:
        return self.page.links[self.cursor] if self.page and self.page.links else None

    @property
    def position(self) -> tuple[int, int]:
        return self.cursor, self.scroll_offset.y

    def show(
        self,
        review: SomeReview,
        write: Callable[[Page[SomeReview]], None],
        position: tuple[int, int] | None = None,
        width: int = 0,
    ) -> None:
        """Build the page on a thread, unless this view's pages are `quick`. Until then the old one stays."""
        self._request, self._position = (review, write), position
        # A view that isn't laid out yet may be told what its width will be.
        self._built_width = width = self.size.width or width
        self._built_height = height = self.size.height
        if not width:
            return

        def build(job: Job) -> AnyPage:
            page = Page(review, width - _MARGINS, height, self._full, job)
            try:
                write(page)
            except ReviewerError as error:
                page.prose(str(error), "red")
            return page

        if self._quick:
            self._arrived(build(Job()))
        else:
            # A preview lets the cursor that it follows be painted first.
            self.loader.run(build, self._arrived, delay=0 if self._full else FRAME_SECONDS)

    def clear(self) -> None:
        """Show nothing until the next page arrives."""
        self.page, self.border_title = None, "Working…"
        self.refresh()

    def rebuild(self) -> None:
        """Write the same page again, keeping the cursor where it is."""
        if self._request:
            waiting = not self.loader.idle.is_set() or self.page is None
            self.show(*self._request, self._position if waiting else self.position, self._built_width)

    def on_resize(self) -> None:
        is_other_height = self.has_class("detail") and self.size.height != self._built_height
        if self._request and self.size.width and (self.size.width != self._built_width or is_other_height):
            self.rebuild()

    def _arrived(self, page: AnyPage) -> None:
        self.page = page
        self.border_title = Text(page.title) if page.title else None
        resized = self.virtual_size.height != len(page.lines)
        self.virtual_size = Size(0, len(page.lines))
        cursor, top = self._position or (page.first_link, 0)
        self.cursor = max(0, min(cursor, len(page.links) - 1))
        if self._position is None and self._full:
            height = self.size.height or self.app.size.height - _FRAME_LINES
            if page.first_line is not None:
                top = max(0, page.first_line - height * 2 // 3)
            elif self.link:
                top = max(0, self.link.line + 3 - height)
        self._scroll(top)
        if resized and top:
            self.call_after_refresh(self._scroll, top)
        self.refresh()
        self.post_message(self.Shown())

    def _scroll(self, top: int) -> None:
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def action_move(self, step: int) -> None:
        """Move to the next link if it is in view or just beyond; otherwise scroll towards it."""
        links, top, height = self.page.links if self.page else [], self.scroll_offset.y, self.size.height
        onward = range(self.cursor + step, len(links) if step > 0 else -1, step)
        ahead = (n for n in onward if (links[n].line >= top if step > 0 else links[n].line < top + height))
        target = next(ahead, None) if links else None
        if target is not None and top - 1 <= (line := links[target].line) <= top + height:
            self._point_at(target)
            self._scroll(min(max(top, line + 2 - height), max(line - 1, 0)))
        else:
            self._scroll(top + step)

    def action_sideways(self, step: int) -> None:
        self.action_move(step)

    def action_page(self, direction: int) -> None:
        self._scroll_with_cursor(self.scroll_offset.y + direction * max(1, self.size.height - 1), direction)

    def action_jump(self, direction: int) -> None:
        self._scroll_with_cursor(self.virtual_size.height if direction > 0 else 0, direction)

    def _scroll_with_cursor(self, top: int, direction: int) -> None:
        self._scroll(top)
        in_view = range(self.scroll_offset.y, self.scroll_offset.y + self.size.height)
        if numbers := [
            n for n, link in enumerate(self.page.links if self.page else []) if link.line in in_view
        ]:
            self._point_at(numbers[-1] if direction > 0 else numbers[0])

    def _point_at(self, number: int) -> None:
        self.cursor = number
        self.refresh()
        self.post_message(self.Shown())

    def action_open(self) -> None:
        if self.link and self.loader.idle.is_set():
            self.on_open(self.link)

    def on_click(self, event: events.Click) -> None:
        number = _link_number(event.style)
        if number is not None and self.page and number < len(self.page.links):
            self._point_at(number)
            self.action_open()

    def render_line(self, y: int) -> Strip:
        width, base = self.scrollable_content_region.width, self.rich_style
        index = self.scroll_offset.y + y
        if self.page is None or index >= len(self.page.lines):
            return Strip.blank(width, base)
        line = self.page.lines[index]
        segments = list(Segment.apply_style(Text.assemble(line).render(self.app.console), base))
        pointer = " "
        if self.has_focus and self.link:
            highlight = self.get_component_rich_style("page-view--cursor", partial=True)
            links = [_link_number(segment.style) for segment in segments]
            if len({*links} - {None}) > 1:
                highlight += Style(underline=True)
            for number, (text, style, _) in enumerate(segments):
                if links[number] == self.cursor and style:
                    segments[number], pointer = Segment(text, style + highlight), "▌"
        marker = base + self.get_component_rich_style("page-view--marker", partial=True)
        return Strip([Segment(pointer.ljust(_GUTTER), marker), *segments]).adjust_cell_length(width, base)
