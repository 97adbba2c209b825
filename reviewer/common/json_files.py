"""Reading a JSON document within limits on its size, its depth and the number of its values."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any, NoReturn

from reviewer.common.decoding import decode
from reviewer.common.errors import ReviewerError
from reviewer.common.limits import MEGABYTE
from reviewer.common.text import quoted

MAX_BYTES = 200 * MEGABYTE
MAX_VALUES = 10_000_000
MAX_DEPTH = 200


class _NotExact(ValueError):
    """JSON that two programs could read differently."""


def parse_json(
    content: bytes | str,
    name: str,
    advice: str = "",
    *,
    max_depth: int = MAX_DEPTH,
    exact: bool = False,
    parse_int: Callable[[str], Any] | None = None,
) -> Any:
    """Parse a JSON document. Errors call it `name`, and one about its syntax ends with `advice`.

    `exact` is for the record, where a file must mean one thing to every reader. It refuses a key that is
    given twice, NaN, and control characters that are not escaped.
    """
    text = decode(content) if isinstance(content, bytes) else content
    # A parsed value takes far more memory than its text, so the values are counted first.
    if len(text) > MAX_VALUES and sum(map(text.count, ",[{")) > MAX_VALUES:
        raise ReviewerError(f"{name} has more than the limit of {MAX_VALUES:,} values. Split it.")
    if not exact and (not text or text.isspace()):
        raise ReviewerError(f"{name} is empty. {advice}".rstrip())
    too_deep = ReviewerError(f"{name} is nested deeper than the limit of {max_depth} levels.")
    try:
        if exact:
            document = json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_no_constant)
        else:
            document = json.loads(text, strict=False, parse_int=parse_int)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise ReviewerError(f"{place}: not valid JSON ({error.msg}). {advice}".rstrip()) from error
    except _NotExact as error:
        raise ReviewerError(f"{name} is not valid JSON: {error}. {advice}".rstrip()) from error
    except ValueError as error:
        raise ReviewerError(f"{name} has a number that is too long to read.") from error
    if _is_deeper(document, max_depth):
        raise too_deep
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    if len(values) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise _NotExact(f"the key {quoted(key)} is given twice")
    return values


def _no_constant(word: str) -> NoReturn:
    raise _NotExact(f"{word} is not a JSON number")


def _is_deeper(document: Any, depth: int) -> bool:
    level: list[Any] = [[document]]
    for _ in range(depth + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True
