"""The one exception that users see."""

from collections.abc import Iterable


class ReviewerError(Exception):
    """Bad input or a refusal. Each problem names the cause, the place and the way out."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists a few when none is near."""
    from difflib import get_close_matches

    choices = list(known)
    if near := get_close_matches(word[:200], choices, n=1):
        return f"Did you mean {near[0]!r}?"
    if not choices:
        return "There are none yet."
    return f"Known: {', '.join(choices[:12])}{', …' if len(choices) > 12 else ''}."
