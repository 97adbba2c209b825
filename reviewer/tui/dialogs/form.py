"""A form. What is typed is kept until it is saved, through esc, a failed write, and a closed terminal."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line, printable
from reviewer.tui.host import Host
from reviewer.tui.keys import in_order
from reviewer.tui.pages.page import Page
from reviewer.tui.state.any_review import SomeReview
from reviewer.tui.state.drafts import Draft, Values
from reviewer.tui.widgets.bar import Bar
from reviewer.tui.widgets.inputs import Choice, TextBox
from reviewer.tui.widgets.page_view import PageView

# A save that takes longer goes on in the background, and the keys are free again.
_QUICK_SAVE_SECONDS = 1.5


class Field(NamedTuple):
    """A choice if it has `options`, else text. The preview follows choices, and `previewed` text."""

    name: str
    label: str
    options: Sequence[str] = ()
    value: str = ""
    hint: str = ""
    previewed: bool = False
    # Typing replaces the value, as suits a number.
    replaced: bool = False
    # Earlier answers that the up arrow recalls, the newest first.
    earlier: Sequence[str] = ()


class Form(ModalScreen[None], Generic[SomeReview]):
    """A form. `save` runs on a thread, and may refuse. `then` gets its result once the form has closed.

    `draft` keeps what is typed: give a Draft, the name of the form's purpose, or None to keep nothing.
    """

    AUTO_FOCUS = ""
    BINDINGS = in_order(
        [
            ("escape", "leave"),
            ("enter", "advance"),
            ("ctrl+s", "save"),
            ("tab", "step(1)"),
            ("shift+tab", "step(-1)"),
            ("down", "vertical(1)"),
            ("up", "vertical(-1)"),
            ("pagedown", "scroll_preview(1)"),
            ("pageup", "scroll_preview(-1)"),
        ]
    )

    def __init__(
        self,
        host: Host[SomeReview],
        title: str,
        fields: Sequence[Field],
        save: Callable[[Values], Any],
        then: Callable[[Any], object],
        *,
        draft: Draft | str | None,
        preview: Callable[[Page[SomeReview], Values], None] | None = None,
        tall: bool = False,
        verb: str = "save",
        review: SomeReview | None = None,
        start: int = 0,
    ) -> None:
        super().__init__(classes="-tall" if tall else None)
        self._host, self._title, self._fields, self._save, self._then = host, title, fields, save, then
        self._preview, self._verb, self._start = preview, verb, start
        self._review = review or host.review
        self._draft = host.state.drafts.named(self._review.author, draft) if isinstance(draft, str) else draft
        if self._draft:
            self._draft.title = title
        # While the up arrow recalls: what was typed, and then the earlier answers that hold it.
        self._recalled: list[str] = []
        self.is_saving = False
        self._previewed: Values | None = None

    def compose(self) -> ComposeResult:
        draft = self._draft.values if self._draft else {}
        self._inputs: dict[str, Choice | TextBox] = {}
        self._message = Static(id="message")
        self._message.display = False
        self._hints = Bar("form-hints")
        self.preview = PageView(full=True, id="preview", classes="")
        self.preview.can_focus = False
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Text(one_line(self._title))
            with VerticalScroll(id="fields", can_focus=False):
                for field in self._fields:
                    value = str(draft.get(field.name, field.value))
                    box = (
                        Choice(field.options, value, field.name)
                        if field.options
                        else TextBox(value, field.hint, field.name)
                    )
                    self._inputs[field.name] = box
                    label = Static(Text(field.label), classes="label")
                    label.styles.width = max(len(other.label) for other in self._fields) + 2
                    yield Horizontal(label, box, classes="field")
            yield self._message
            if self._preview:
                yield self.preview
            yield self._hints

    def on_mount(self) -> None:
        self._focus_field(self._start)
        self._changed()

    @property
    def values(self) -> Values:
        return {name: box.value for name, box in self._inputs.items()}

    @property
    def _position(self) -> int:
        return next((n for n, box in enumerate(self._inputs.values()) if box is self.focused), 0)

    def _focus_field(self, number: int) -> None:
        if boxes := list(self._inputs.values()):
            self.set_focus(box := boxes[number % len(boxes)])
            if isinstance(box, TextBox) and self._fields[number % len(boxes)].replaced:
                box.select_all()
        self.on_descendant_focus()

    def on_descendant_focus(self) -> None:
        for number, label in enumerate(self.query(".label")):
            label.set_class(number == self._position, "-current")
        is_last = self._position >= len(self._inputs) - 1
        hints = [("enter", self._verb)] if is_last else [("enter", "next"), ("ctrl+s", self._verb)]
        if self.focused:
            hints.append(("← →", "choose") if isinstance(self.focused, Choice) else ("ctrl+j", "new line"))
        if self._fields[self._position].earlier:
            hints.insert(1, ("↑", "earlier reasons"))
        if self.has_class("-tall"):
            hints.append(("pgup pgdn", "scroll"))
        self._hints.set_hints(hints, [("esc", "close")])

    def on_text_area_changed(self) -> None:
        self._changed()

    def on_choice_changed(self) -> None:
        self._changed()

    def _changed(self) -> None:
        values, preview = self.values, self._preview
        if not self.is_saving:
            self._keep_draft()
        watched = {
            field.name: values[field.name] for field in self._fields if field.options or field.previewed
        }
        if preview and watched != self._previewed:
            self.preview.border_title = "Working…"
            self._previewed = watched
            self.preview.show(self._review, lambda page: preview(page, values))

    def _keep_draft(self) -> None:
        if self._draft:
            start = {field.name: field.value or next(iter(field.options), "") for field in self._fields}
            self._draft.keep({name: text for name, text in self.values.items() if text != start[name]})

    def action_step(self, step: int) -> None:
        self._focus_field(self._position + step)

    def action_vertical(self, step: int) -> None:
        box = self.focused
        if isinstance(box, TextBox):
            if box.value in self._recalled and self._recall(box, step):
                return
            at_edge = box.navigator.is_last_wrapped_line if step > 0 else box.navigator.is_first_wrapped_line
            if not at_edge(box.cursor_location):
                (box.action_cursor_down if step > 0 else box.action_cursor_up)()
                return
            if step < 0 and box.value not in self._recalled[1:]:
                typed, earlier = box.value, map(printable, self._fields[self._position].earlier)
                self._recalled = [typed, *(text for text in earlier if typed in text and text != typed)]
                if self._recall(box, step):
                    return
        if 0 <= self._position + step < len(self._inputs):
            self.action_step(step)
        elif self._preview:
            self.preview.action_move(step)

    def _recall(self, box: TextBox, step: int) -> bool:
        """Step through the earlier answers, and say whether there was one in that direction."""
        number = self._recalled.index(box.value) - step
        if box.read_only or not self._fields[self._position].earlier or not 0 <= number < len(self._recalled):
            return False
        box.value = self._recalled[number]
        return True

    def action_scroll_preview(self, direction: int) -> None:
        if self._preview:
            self.preview.action_page(direction)

    async def action_advance(self) -> None:
        if self._position < len(self._inputs) - 1:
            self.action_step(1)
        else:
            await self.action_save()

    async def action_leave(self) -> None:
        if not self.is_saving:
            self._keep_draft()
            if self._draft and self._draft.values:
                self._host.say("Not saved. What you typed is kept, and comes back with the same key.")
            await self.app.pop_screen()

    async def action_save(self) -> None:
        if self.is_saving:
            return
        self._keep_draft()
        self._set_saving(True, Text("Working…", "yellow"))
        saving = asyncio.ensure_future(asyncio.to_thread(self._save, self.values))
        await asyncio.wait([saving], timeout=_QUICK_SAVE_SECONDS)
        if saving.done():
            await self._saved(saving)
        else:
            saving.add_done_callback(lambda _: self.app.call_later(self._saved, saving))

    def on_unmount(self) -> None:
        # The last keys before quitting may not have been announced yet.
        if not self.is_saving:
            self._keep_draft()

    async def _saved(self, saving: "asyncio.Future[Any]") -> None:
        try:
            result = saving.result()
        except ReviewerError as error:
            self._set_saving(
                False, Text(f"✗ {printable(str(error), 500)} Nothing you typed is lost.", "bold red")
            )
            return
        if self._draft:
            self._draft.keep({})
        await self.app.pop_screen()
        if asyncio.iscoroutine(outcome := self._then(result)):
            await outcome

    def _set_saving(self, saving: bool, message: Text) -> None:
        self.is_saving = saving
        self._message.update(message)
        self._message.display = True
        for box in self._inputs.values():
            if isinstance(box, TextBox):
                box.read_only = saving
