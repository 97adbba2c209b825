"""A screenshot, drawn in the terminal."""

import asyncio
import io
import os
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual.containers import Container

from reviewer.common.errors import ReviewerError
from reviewer.common.text import one_line
from reviewer.study.locating import screenshot_file
from reviewer.tui import terminal
from reviewer.tui.pages.links import Screenshot
from reviewer.tui.worker import FRAME_SECONDS, Latest

if TYPE_CHECKING:
    from PIL.Image import Image
    from textual.widget import Widget

# No pane is larger, and a terminal draws fewer pixels sooner.
_LARGEST, _LARGEST_IN_BLOCKS = (1600, 1200), (200, 200)


class Picture(Container):
    """Hidden while it has nothing to draw."""

    def __init__(self) -> None:
        super().__init__(id="picture")
        self._loader = Latest(self, lambda error: self.remove_class("-drawn"))
        self._path: str | None = None

    def show(self, study: Path, screenshot: Screenshot | None) -> None:
        """Draw a picture of the study. The case links to it too, and says why if it can't be opened."""
        name = screenshot and screenshot.path
        self.border_title = screenshot and Text(one_line(screenshot.shows))
        if name == self._path:
            return
        self._path = name
        self._loader.cancel()
        self.remove_children()
        self.set_class(bool(name) and not self.app.no_color and terminal.speaks_unicode(), "-drawn")
        if name and self.has_class("-drawn"):
            terminal.GRAPHICS.ask(self.app._driver.write)  # type: ignore[union-attr]
            self._loader.run(lambda job: _load(study, name), self._draw, delay=FRAME_SECONDS)

    async def is_sharp(self) -> bool:
        """Say whether the terminal draws real graphics, and not only coloured blocks."""
        terminal.GRAPHICS.ask(self.app._driver.write)  # type: ignore[union-attr]
        return (await asyncio.to_thread(_drawing))[1]

    def _draw(self, image: "Image") -> None:
        self.mount(_drawing()[0](image))  # type: ignore[arg-type]


def _load(study: Path, name: str) -> "Image":
    from PIL import Image

    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image = Image.open(screenshot_file(study, name), formats=("PNG", "JPEG", "WEBP", "GIF"))
            image.thumbnail(_LARGEST if _drawing()[1] else _LARGEST_IN_BLOCKS)
            return image.convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise ReviewerError(str(error)) from error


@cache
def _drawing() -> "tuple[type[Widget], bool]":
    """Give the widget that draws best in this terminal, and say whether it draws real graphics."""
    from unittest.mock import patch

    graphics = terminal.GRAPHICS
    graphics.answered.wait(1)
    # On import it would question the terminal, whose answers Textual now reads. So it is shown none.
    size = {"TEXTUAL_CELL_WIDTH": str(graphics.cell[0]), "TEXTUAL_CELL_HEIGHT": str(graphics.cell[1])}
    with patch.object(sys, "__stdout__", io.StringIO()), patch.dict(os.environ, size):
        from textual_image.widget import HalfcellImage, SixelImage, TGPImage
    if os.environ.get("TERM") in ("xterm-kitty", "xterm-ghostty"):
        return TGPImage, True
    return (SixelImage, True) if graphics.has_sixels else (HalfcellImage, False)
