"""Changing study.toml as a person would, keeping its comments and its line endings."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.common.decoding import decode
from reviewer.study.settings import settings_bytes

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


def edited_settings(folder: Path, edit: Callable[["TOMLDocument"], None]) -> str:
    """Return the text that study.toml would have after `edit` changes it. Nothing is written."""
    import tomlkit

    # A study without the file is of format 1, and editing a setting mustn't change how its tables are read.
    text = decode(settings_bytes(folder)) or "format = 1\n"
    document = tomlkit.parse(text.replace("\r\n", "\n").replace("\r", "\n"))
    edit(document)
    return tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
