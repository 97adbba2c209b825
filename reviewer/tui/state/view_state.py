"""Where the app was left. It lives with the cache, so it may be lost at any time."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.tui.state.drafts import Drafts

Value = TypeVar("Value")


class ViewState:
    """Remembered values by name, and the `drafts` of forms."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.drafts = Drafts(folder)
        self._values: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError, RecursionError, ReviewerError):
            self._values = dict(json.loads(self._path().read_bytes()))
        self._saved = json.dumps(self._values)

    def _path(self) -> Path:
        return cache_folder(self._folder) / "view.json"

    def get(self, key: str, default: Value) -> Value:
        """Return the stored value, if it has the default's type."""
        value = self._values.get(key)
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: object) -> None:
        self._values[key] = value

    def save(self) -> None:
        content = json.dumps(dict(self._values))
        if content != self._saved:
            with suppress(ReviewerError):
                write_atomically(self._path(), content)
                self._saved = content
