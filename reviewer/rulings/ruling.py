"""One ruling, as read from its file."""

import json
import sys
from typing import Any, NamedTuple

from reviewer.rulings.subjects import spoken_call

FORMAT = 1
UNBLINDING = "unblinding"
SEEN = ("nothing", "data", "results")
DIRECTIONS = ("conservative", "neutral", "favourable", "unknown")
# What lists and statuses ask of every ruling, and so can be read without unpacking it.
_HEAD = {key: position for position, key in enumerate(("id", "kind", "date", "author", "call", "blind"))}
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
    head: tuple[str, ...] = ()

    @property
    def fields(self) -> dict[str, Any]:
        """The whole front matter, unknown keys too."""
        if isinstance(self.front_matter, dict):
            return self.front_matter
        fields: dict[str, Any] = json.loads(self.front_matter)
        return fields

    def packed(self) -> "Ruling":
        """Return the same ruling in a fifth of the memory, if it is a small call: a study has thousands."""
        if self.head or self.kind != "triage":
            return self
        front_matter = json.dumps(self.fields, separators=(",", ":"))
        if len(front_matter) > _LONGEST_PACKED:
            return self
        ruling_id, *shared = map(self.text, _HEAD)
        return self._replace(front_matter=front_matter, head=(ruling_id, *map(sys.intern, shared)))

    def text(self, key: str) -> str:
        """Return a key of the front matter as text, which is empty if it has none."""
        if self.head and key in _HEAD:
            return self.head[_HEAD[key]]
        value = self.fields.get(key)
        return "" if value is None else str(value)

    @property
    def id(self) -> str:
        return self.text("id")

    @property
    def kind(self) -> str:
        return self.text("kind")

    @property
    def date(self) -> str:
        return self.text("date")

    @property
    def author(self) -> str:
        return self.text("author")

    @property
    def author_name(self) -> str:
        return without_address(self.author)

    @property
    def call(self) -> str:
        return self.text("call")

    @property
    def is_blind(self) -> bool:
        return bool(self.text("blind")) and self.fields["blind"] is True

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
