"""Users' text, made safe to show in a terminal."""

_INVISIBLE = [*range(0x80, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {code: chr(0x2400 + code) for code in range(0x20)} | {0x7F: "␡", 0x09: " ", 0x0A: "\n"}
_VISIBLE |= {code: f"\\u{code:04x}" for code in [*_INVISIBLE, *range(0xD800, 0xE000)]}


def printable(text: str, limit: int | None = None) -> str:
    """Control and direction codes become visible marks, so they can't drive the terminal."""
    if limit is not None and len(text) > limit:
        text = f"{text[:limit]}… ({len(text) - limit:,} more characters)"
    return text.replace("\r\n", "\n").translate(_VISIBLE)


def one_line(value: object, limit: int = 200) -> str:
    """A value as one short printable line. None is empty."""
    text = "" if value is None else str(value)
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    return printable(text).replace("\n", " ↵ ")


def quoted(value: object) -> str:
    """A value as an error message names it."""
    return f"'{one_line(value, 80)}'"


def pluralise(count: int, noun: str, plural: str | None = None) -> str:
    """Write a count with its noun: "1 run", "2 runs"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
