"""How verdicts, classes and calls look. Each has a sign and a word, so colour is never needed."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from rich.text import Text

from reviewer.common.text import one_line, pluralise
from reviewer.rulings.subjects import spoken_call

# A short text with its style.
Mark = tuple[str, str]

VERDICTS: dict[str, Mark] = {
    "element": ("● element", "green"),
    "page": ("○ page", "yellow"),
    "elsewhere": ("◇ elsewhere", "cyan"),
    "missed": ("· missed", "dim"),
    "no_effect": ("∅ no effect", "magenta"),
    "not_exposed": ("□ not met", "magenta"),
    "short": ("× short", "magenta"),
    "not_scoreable": ("– n/a", "dim"),
}
CLASSES: dict[str, Mark] = {
    "side_effect": ("◇ side effect", "cyan"),
    "near_miss": ("◌ near miss", "cyan"),
    "false_positive": ("+ false pos.", "red"),
    "unchecked": ("? unchecked", "magenta"),
    "possible": ("? possible", "cyan"),
    "baseline": ("= baseline", "dim"),
    "discarded": ("× discarded", "dim"),
    "control": ("□ control", "dim"),
}
CALLS: dict[str, Mark] = {
    "confirmed": ("✓ confirmed", "green"),
    "upheld": ("✓ upheld", "green"),
    "false_alarm": ("✗ false alarm", "red"),
    "overturned": ("✗ overturned", "red"),
    "pre_existing": ("≈ pre-existing", "yellow"),
    "qualified": ("≈ qualified", "yellow"),
    "duplicate": ("= duplicate", "cyan"),
    "unsure": ("? unsure", "cyan"),
    "disputed": ("≠ disputed", "bold magenta"),
    "agreed": ("✓ agreed", "green"),
    "stale": ("↻ stale", "magenta"),
    "differing": ("± calls differ", "cyan"),
    "in part": ("… ruled in part", "dim"),
}
ASSERTIONS: dict[str, Mark] = {
    "holds": ("✓ holds", "green"),
    "fails": ("✗ fails", "bold red"),
    "pending": ("… pending", "dim"),
    "overridden": ("≈ overridden", "yellow"),
}
_PLURALS = {"miss": "misses", "near_miss": "near misses"} | {
    label: f"{spoken_call(label)}s" for label in ("hit", "side_effect", "false_positive")
}


def as_mark(cell: object) -> Mark:
    """Read a table's cell, which is given as a value, as a value and its style, or as a list of marks."""
    if isinstance(cell, list):
        return "".join(text for text, _ in cell), ""
    text, style = cell if isinstance(cell, tuple) else (cell, "")
    return one_line(text, 400), style


class ListColumn(NamedTuple):
    """A column of a list. `cell` gives a row's text, its text and style, or marks that fill its width."""

    title: str
    cell: Callable[[Any], object]
    # Never cut, as suits signs and numbers.
    whole: bool = False
    # Left out where the list is narrower than this.
    shown_from: int = 0
    # With a width, it takes just that, whatever its cells hold.
    width: int = 0

    def mark(self, row: Any) -> Mark:
        """Return the text and style of a row's cell."""
        return as_mark(self.cell(row))


def words(name: str) -> str:
    """Write a stored name as words."""
    return spoken_call(name)


def count_of(count: int, label: str, noun: str = "") -> str:
    """Count a class or a verdict: "2 near misses", or for a label that is no noun, "2 baseline findings"."""
    if label in _PLURALS:
        return pluralise(count, words(label), _PLURALS[label])
    return pluralise(count, f"{words(label)} {noun}") if noun else f"{count:,} {words(label)}"


def verdict_mark(verdict: Mapping[str, Any]) -> Mark:
    """Return the sign and word of a verdict."""
    if verdict.get("reason") == "not_exposed":
        return VERDICTS["not_exposed"]
    name = verdict.get("outcome") or verdict["basis"] or verdict["verdict"]
    return VERDICTS["missed" if name == "miss" else name]


def class_mark(finding: Mapping[str, Any]) -> Mark:
    """Return the sign and word of a finding's class."""
    if finding["class"] == "hit":
        return ("● hit", "green") if finding["basis"] == "element" else ("○ page hit", "yellow")
    if finding["class"] == "unchecked" and finding["certainty"] == "possible":
        return CLASSES["possible"]
    return CLASSES[finding["class"]]


def call_mark(call: str | None) -> Mark:
    """Return the sign and word of a call, which are empty if there is none."""
    return CALLS[call] if call else ("", "")


def doubts_mark(caveats: Iterable[str], is_doubted: bool = True) -> Mark:
    """List caveats in a few words each, with a warning sign unless none of them is a doubt."""
    names = ", ".join(map(words, dict.fromkeys(caveats)))
    return (f"! {names}", "yellow") if names and is_doubted else (names, "dim")


def place(row: Mapping[str, Any]) -> str:
    """Write a page and an element, short enough for a cell."""
    return " ".join(part for part in (row["page"], row["element"]) if part)


def place_in_words(page: str | None, element: str | None) -> Text:
    """Write " on ELEMENT at PAGE", leaving out what is missing."""
    text = Text()
    if element:
        text.append(" on ").append(one_line(element), "cyan")
    if page:
        text.append(" at ").append(one_line(page), "cyan")
    return text


def dotted(*parts: object) -> str:
    """Join the parts that are not empty with dots."""
    return " · ".join(one_line(part) for part in parts if part)
