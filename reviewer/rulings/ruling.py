"""One ruling, as read from its file."""

import json
import sys
from typing import Any, NamedTuple

from reviewer.rulings.subjects import spoken_call

FORMAT = 1
UNBLINDING = "unblinding"
SEEN = ("nothing", "data", "results")
DIRECTIONS = ("conservative", "neutral", "favourable", "unknown")
_LONGEST_PACKED = 4000


def without_address(author: str) -> str:
    """Return an author's name, without the email address that git's identity has."""
    name, _, address = author.rpartition(" <")
    return name if name and address.endswith(">") else author


class Ruling(NamedTuple):
    """A ruling's front matter and reason. `path` is relative to the study."""

    path: str
    # As it was parsed, or packed as JSON. Read it through `fields`.
    front_matter: dict[str, Any] | str
    why: str
    # When it was recorded, in UTC, as text that sorts; only a day if the file doesn't say.
    moment: str
    # What lists and statuses ask of every ruling, and so can be read without unpacking it.
    is_blind: bool
    id: str
    kind: str
    date: str
    author: str
    call: str

    @classmethod
    def of(cls, path: str, fields: dict[str, Any], why: str, moment: str) -> "Ruling":
        values = map(fields.get, ("id", "kind", "date", "author", "call"))
        texts = ("" if value is None else str(value) for value in values)
        return cls(path, fields, why, moment, fields.get("blind") is True, *map(sys.intern, texts))

    @property
    def fields(self) -> dict[str, Any]:
        """The whole front matter, unknown keys too."""
        if isinstance(self.front_matter, dict):
            return self.front_matter
        fields: dict[str, Any] = json.loads(self.front_matter)
        return fields

    def packed(self) -> "Ruling":
        """Return the same ruling in a fifth of the memory, if it is a small call: a study has thousands."""
        if isinstance(self.front_matter, str) or self.kind != "triage":
            return self
        front_matter = json.dumps(self.front_matter, separators=(",", ":"))
        return self if len(front_matter) > _LONGEST_PACKED else self._replace(front_matter=front_matter)

    def text(self, key: str) -> str:
        """Return a key of the front matter as text, which is empty if it has none."""
        value = self.fields.get(key)
        return "" if value is None else str(value)

    @property
    def author_name(self) -> str:
        return without_address(self.author)

    @property
    def settles(self) -> bool:
        return self.fields.get("settles") is True

    @property
    def subjects(self) -> list[str]:
        return self.fields.get("subjects") or []

    @property
    def supersedes(self) -> list[str]:
        return self.fields.get("supersedes") or []

    @property
    def anchors(self) -> dict[str, dict[str, Any]]:
        """For each subject of a call: what it was when ruled, and which calls on it this one replaced."""
        return self.fields.get("anchors") or {}

    @property
    def recorded_later(self) -> bool:
        return bool(self.date) and self.date < self.moment[:10]

    @property
    def order(self) -> tuple[str, str, str]:
        return (self.date, self.moment, self.id)

    @property
    def headline(self) -> str:
        """What it says, in a line."""
        if self.kind == "triage":
            to = f" to {self.text('to')}" if self.text("to") else ""
            return spoken_call(self.call) + to
        if self.kind == UNBLINDING:
            return "unblinded"
        key = {"deviation": "did", "decision": "question"}.get(self.kind, "")
        return self.text(key) or self.why.partition("\n")[0] or self.kind
