"""JSON values as the text of cells, with every number exactly as it was written."""

import json
from typing import Any

from reviewer.common import limits


class _Number(str):
    pass


class TooDeep(Exception):
    pass


# Data frames write NaN for a missing value.
DECODER = json.JSONDecoder(
    parse_int=_Number,
    parse_float=_Number,
    parse_constant=lambda name: None if name == "NaN" else name,
    strict=False,
)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else _written(value, 1)


def _written(value: Any, depth: int) -> str:
    if depth > limits.NESTING:
        raise TooDeep
    if isinstance(value, list):
        return f"[{','.join(_written(item, depth + 1) for item in value)}]"
    if isinstance(value, dict):
        pairs = (f"{_written(key, depth)}:{_written(item, depth + 1)}" for key, item in value.items())
        return f"{{{','.join(pairs)}}}"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


def text_list(cell: str) -> list[str] | None:
    """The items of a cell that is a JSON list of texts or numbers."""
    try:
        items = DECODER.decode(cell)
    except (ValueError, RecursionError):
        return None
    return items if isinstance(items, list) and all(isinstance(item, str) for item in items) else None
