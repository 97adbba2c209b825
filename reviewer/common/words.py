"""Words as people type them: true and false, the titles of columns, and names that are safe for files."""

import re
import unicodedata
from functools import lru_cache

TRUE_WORDS = ("true", "yes", "1", "t", "y", "on", "1.0", "wahr", "vrai", "verdadero")
FALSE_WORDS = ("false", "no", "0", "f", "n", "off", "0.0", "falsch", "faux", "falso")
_FLAGS = dict.fromkeys(TRUE_WORDS, True) | dict.fromkeys(FALSE_WORDS, False)
_LONGEST_TITLE = 200


def parse_flag(text: str) -> bool | None:
    """Read a word for true or false, in any case. Return None for any other text."""
    return _FLAGS.get(text.strip().lower())


@lru_cache(maxsize=4096)
def fold_title(title: str) -> str:
    """Reduce a column's title to its letters and digits, so that `Run ID`, `runId` and `run_id` are equal.

    A title that has neither, such as `#`, stays as it is.
    """
    folded = unicodedata.normalize("NFKC", title[:_LONGEST_TITLE]).casefold()
    return re.sub(r"[\W_]", "", folded) or title.strip()


def slug(text: str, longest: int = 48, *, underscores: bool = False) -> str:
    """Join the text's ASCII words with hyphens, in lower case, for a file name. The result may be empty."""
    words = re.findall("[a-z0-9_]+" if underscores else "[a-z0-9]+", text.lower())
    return "-".join(words)[:longest]
