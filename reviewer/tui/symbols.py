"""How verdicts, classes and calls look. Each has a sign and a word, so colour is never needed."""

from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from reviewer.common.text import one_line
from reviewer.store.store import Row

# A short text with its style.
Mark = tuple[str, str]

VERDICTS: dict[str, Mark] = {
    "element": ("● element", "green"),
    "page": ("○ page", "yellow"),
    "miss": ("· miss", "dim"),
    "no_effect": ("∅ no effect", "magenta"),
    "short": ("× short", "magenta"),
    "not_scoreable": ("– n/a", "dim"),
}
CLASSES: dict[str, Mark] = {
    "near_miss": ("◌ near miss", "cyan"),
    "false_positive": ("+ false pos.", "red"),
    "unchecked": ("? unchecked", "magenta"),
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
    "stale": ("↻ stale", "magenta"),
}


def fitted(text: str, width: int, keep_end: bool = False) -> str:
    """Exactly `width` cells wide, with an ellipsis where it was cut."""
    if cell_len(text) <= width or width < 1:
        return set_cell_size(text, max(width, 0))
    end = set_cell_size(text[::-1], width // 2 if keep_end else 0)[::-1]
    return set_cell_size(set_cell_size(text, max(0, width - 1 - cell_len(end))) + "…" + end, width)


def as_mark(cell: object) -> Mark:
    """A table's cell, given as a value or as a value and its style."""
    text, style = cell if isinstance(cell, tuple) else (cell, "")
    return one_line(text, 400), style


def words(name: str) -> str:
    return "pre-existing" if name == "pre_existing" else name.replace("_", " ")


def verdict_mark(row: Row) -> Mark:
    return VERDICTS[row["basis"] or row["verdict"]]


def class_mark(row: Row) -> Mark:
    if row["class"] != "hit":
        return CLASSES[row["class"]]
    return ("● hit", "green") if row["basis"] == "element" else ("○ page hit", "yellow")


def call_mark(call: str | None) -> Mark:
    return CALLS[call] if call else ("", "")


def place(row: Row) -> str:
    """A page and an element, short enough for a cell."""
    return " ".join(part for part in (row["page"], row["element"]) if part)


def place_in_words(row: Row) -> Text:
    text = Text()
    if row["element"]:
        text.append(" on ").append(one_line(row["element"]), "cyan")
    if row["page"]:
        text.append(" at ").append(one_line(row["page"]), "cyan")
    return text


def dotted(*parts: Any) -> str:
    return " · ".join(one_line(part) for part in parts if part)
