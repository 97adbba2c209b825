"""Quotes values and names for SQL, so that users' text stays text."""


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
