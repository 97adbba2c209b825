"""Turns text into the key events that a person's keyboard would send."""

import re
from collections.abc import Iterator
from typing import Any

KeyEvent = dict[str, Any]
_NAMED = {"Enter": 13, "Escape": 27, "Backspace": 8, "ArrowRight": 39}
_SHIFT = 8
SELECT_ALL: list[KeyEvent] = [
    {
        "type": "rawKeyDown",
        "key": "a",
        "code": "KeyA",
        "windowsVirtualKeyCode": 65,
        "modifiers": 2,
        "commands": ["selectAll"],
    },
    {"type": "keyUp", "key": "a", "code": "KeyA", "modifiers": 2},
]


def press(key: str, modifiers: int = 0) -> Iterator[KeyEvent]:
    """Press and release one character, or a key such as Enter."""
    event: KeyEvent = {"key": key, "modifiers": modifiers}
    text = key
    if key in _NAMED:
        event |= {"code": key, "windowsVirtualKeyCode": _NAMED[key]}
        text = "\r" if key == "Enter" else ""
    elif key == " ":
        event |= {"code": "Space", "windowsVirtualKeyCode": 32}
    elif key.isascii() and key.isalnum():
        code = f"Digit{key}" if key.isdigit() else f"Key{key.upper()}"
        event |= {"code": code, "windowsVirtualKeyCode": ord(key.upper())}
    yield {"type": "keyDown" if text else "rawKeyDown", "text": text, **event}
    yield {"type": "keyUp", **event}


def type_text(text: str, is_multiline: bool) -> Iterator[KeyEvent]:
    """Type text. A line break never sends the form."""
    for character in re.sub(r"\r\n?", "\n", text):
        if character == "\n" and is_multiline:
            yield from press("Enter", _SHIFT)
        else:
            yield from press(character if character.isprintable() or not character.isascii() else " ")
