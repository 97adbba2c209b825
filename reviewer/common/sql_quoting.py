"""Quotes values and names for SQL, so that users' text stays text."""

import re
from pathlib import Path


def literal(value: str | float | bool | None) -> str:
    """A value as SQL, for the few places where DuckDB takes no parameter."""
    if value is None:
        return "NULL"
    if not isinstance(value, str):
        return repr(value)
    text = value.encode("utf-8", "replace").decode().replace("'", "''")
    return f"'{text}'" if "\0" not in text else "('" + text.replace("\0", "' || chr(0) || '") + "')"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def is_addressable(path: Path) -> bool:
    """Whether DuckDB can name the file: its paths are UTF-8, and a backslash always parts folders."""
    return not re.search(r"[\\\ud800-\udfff]", path.absolute().as_posix())
