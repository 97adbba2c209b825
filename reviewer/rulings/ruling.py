"""One ruling, as read from its file."""

from typing import Any, NamedTuple

from reviewer.rulings.subjects import spoken_call

FORMAT = 1
UNBLINDING = "unblinding"
SEEN = ("nothing", "data", "results")
DIRECTIONS = ("conservative", "neutral", "favourable", "unknown")


def without_address(author: str) -> str:
    name, _, address = author.rpartition(" <")
    return name if name and address.endswith(">") else author


class Ruling(NamedTuple):
    """`fields` is the whole front matter, unknown keys too. `path` is relative to the study."""

    path: str
    fields: dict[str, Any]
    why: str
    # When it was recorded, in UTC, as text that sorts; only a day if the file doesn't say.
    moment: str

    def text(self, key: str) -> str:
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
        return self.fields.get("blind") is True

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
