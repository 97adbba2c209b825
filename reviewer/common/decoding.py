"""Bytes to text: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, and otherwise Windows-1252."""

WINDOWS_1252 = "cp1252"
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")


def decode(content: bytes, encoding: str | None = None) -> str:
    """Turn bytes into text, without the byte-order mark. Line endings are kept."""
    return without_mark(content.decode(encoding or encoding_of(content), "replace"))


def encoding_of(content: bytes) -> str:
    """Name the encoding that the bytes are in."""
    if content.isascii() and b"\0" not in content:  # Loading chardet would slow every command's start.
        return "utf-8"
    import chardet

    # It knows Unicode by its structure. Given more code pages to choose from, it would guess.
    choices = [*_UNICODE, WINDOWS_1252]
    found = chardet.detect(content, max_bytes=len(content), include_encodings=choices, compat_names=False)
    return found["encoding"] or "utf-8"


def without_mark(text: str) -> str:
    """Remove a byte-order mark, or what Windows-1252 makes of UTF-8's."""
    return text.removeprefix("\ufeff").removeprefix("ï»¿")
