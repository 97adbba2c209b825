"""What was typed into a form and not yet saved.

A draft is written to disk as it is typed, so it outlasts a closed terminal. Each is a file of its own,
in a folder of its author's, so two people or two copies of the app never see or overwrite each other's.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewer.common.cache_folder import cache_folder
from reviewer.common.errors import ReviewerError
from reviewer.common.files import write_atomically
from reviewer.common.text import printable

Values = Mapping[str, str]


class Draft:
    """One form's unsaved values. `about` holds what recognises its findings after they are renumbered."""

    def __init__(self, study: Path, author: str, name: str) -> None:
        self._study, self._author = study, author
        self.name = name
        self.title = name
        self.about: dict[str, Any] = {}
        self.values: Values = {}
        self.is_on_disk = True

    def read(self) -> None:
        """Take in what is on disk, unless what is in memory could not be written there."""
        if self.is_on_disk:
            self.values = {}
            with suppress(OSError, ValueError, TypeError, KeyError, RecursionError, ReviewerError):
                stored = json.loads(self._path().read_bytes())
                self.about = dict(stored["about"])
                self.values = {name: str(text) for name, text in dict(stored["values"]).items()}

    def keep(self, values: Values) -> None:
        """Replace the values. With none, the draft is gone."""
        if values == self.values and self.is_on_disk:
            return
        self.values = dict(values)
        try:
            if values:
                write_atomically(self._path(), json.dumps({"about": self.about, "values": self.values}))
            else:
                self._path().unlink(missing_ok=True)
            self.is_on_disk = True
        except (OSError, ReviewerError):
            self.is_on_disk = False

    def _path(self) -> Path:
        return _folder_of(self._study, self._author) / f"{self.name}.json"


class Drafts:
    """The drafts of one study."""

    def __init__(self, study: Path) -> None:
        self._study = study
        self._known: dict[tuple[str, str], Draft] = {}

    def named(self, author: str, purpose: str) -> Draft:
        """Return an author's draft for a purpose, such as "deviation". It is empty if they have none."""
        return self._read(author, _digest(purpose))

    def of(self, author: str) -> list[Draft]:
        """Return all the drafts of an author that hold something."""
        names = {name for owner, name in self._known if owner == author}
        with suppress(OSError, ReviewerError):
            names |= {path.stem for path in _folder_of(self._study, author).glob("*.json")}
        drafts = (self._read(author, name) for name in sorted(names))
        return [draft for draft in drafts if draft.values]

    def _read(self, author: str, name: str) -> Draft:
        draft = self._known.setdefault((author, name), Draft(self._study, author, name))
        draft.read()
        return draft

    def unwritten_text(self) -> str:
        """Return all that was typed and could not be written to disk, to be printed as the app ends."""
        lines = []
        for draft in self._known.values():
            if draft.values and not draft.is_on_disk:
                lines += ["", draft.title, *(f"  {name}: {text}" for name, text in draft.values.items())]
        if not lines:
            return ""
        return printable("\n".join(["What you typed could not be written to disk, so here it is.", *lines]))


def _folder_of(study: Path, author: str) -> Path:
    return cache_folder(study) / "drafts" / _digest(author)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]
