"""Shortening text to a width, so that labels which differ still look different."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from reviewer.common.sequences import group_by, shared_length

_LEAST_HEAD = 2


def cut(text: Text, width: int) -> Text:
    """Return the text in at most `width` cells, with an ellipsis if its end is gone."""
    short = text.copy()
    short.truncate(max(width, 0), overflow="ellipsis" if width > 0 else "crop")
    return short


class Shortener:
    """Shortens the labels of one column.

    A label loses its end, unless another label would then read the same. In that case it loses
    the part that they share: `colour-and-contrast-small-text` becomes `colour-…small-text`.
    """

    def __init__(self, labels: Iterable[str], width: int) -> None:
        self._width = width
        too_long = {label for label in labels if cell_len(label) > width}
        alike = group_by(too_long, lambda label: set_cell_size(label, max(width - 1, 0)))
        # For each label that needs it, the index from which it is shown again after the ellipsis.
        self._resumes: dict[str, int] = {}
        if width > 2 * _LEAST_HEAD + 1:
            for group in alike.values():
                self._tell_apart(sorted(group))

    def __call__(self, label: str | Text) -> Text:
        text = Text(label) if isinstance(label, str) else label
        resume = self._resumes.get(text.plain)
        if resume is None:
            return cut(text, self._width)
        rest = cut(text[resume:], self._room_for_rest())
        return Text.assemble(cut(text, self._width - rest.cell_len), rest)

    def _room_for_rest(self) -> int:
        return self._width - 1 - max(_LEAST_HEAD, self._width // 4)

    def _tell_apart(self, labels: list[str]) -> None:
        pending, room = [labels], self._room_for_rest()
        while pending:
            group = pending.pop()
            if len(group) < 2:
                continue
            shared = group[0][: shared_length(group)]
            resume = _last_word_start(shared, room // 2)
            self._resumes |= dict.fromkeys(group, resume)
            still_alike = group_by(group, lambda label: cut(Text(label[self._resumes[label] :]), room).plain)
            pending += [alike for alike in still_alike.values() if len(alike) < len(group)]


def _last_word_start(text: str, reach: int) -> int:
    """Find where the last word of the text starts, looking back at most `reach` characters."""
    start = len(text)
    while start > 0 and text[start - 1].isalnum() and len(text) - start < reach - 1:
        start -= 1
    return start
